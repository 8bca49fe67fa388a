#pragma once

#include "core/ptx/PtxLexer.h"

#include <compare>

namespace warpglass::ptx {

/// Collects `.file` and `.loc`, and in the end gives each instruction its line in the user's files.
class SourceLines
{
public:
    /// These read what follows the directive.
    void parseFile(PtxLexer &lexer);
    void parseLocation(PtxLexer &lexer, std::uint32_t function, std::uint32_t nextInstruction);

    void assignTo(Program &program, std::string_view sourceName,
                  std::span<const std::string> headerNames) const;

private:
    struct Position
    {
        std::uint32_t file = 0;
        std::uint32_t line = 0;
        std::uint32_t column = 0;

        auto operator<=>(const Position &) const = default;
    };

    struct Mark
    {
        std::uint32_t instruction = 0;
        Position position;
        std::optional<Position> inlinedAt;
    };

    using LineIds = std::map<SourceLocation, LineId>;

    std::map<std::uint32_t, std::string> userFiles(std::string_view sourceName,
                                                   std::span<const std::string> headerNames) const;
    static std::vector<Mark> withLeadsJoined(std::vector<Mark> marks);
    static void assignTo(Function &function, const std::vector<Mark> &marks, Program &program, LineIds &ids);

    std::map<std::uint32_t, std::string> m_files;
    std::map<std::uint32_t, std::vector<Mark>> m_marks; ///< By function.
};

} // namespace warpglass::ptx
