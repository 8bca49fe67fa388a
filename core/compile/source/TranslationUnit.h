#pragma once

#include "core/compile/source/Macros.h"
#include "core/model/Compilation.h"

#include <filesystem>

namespace warpglass::compile {

/// How much the user's headers may hold together, counting a header each time it is read.
constexpr std::size_t maxHeaderBytes = 64 << 20;

/// The source, or a header of the user's.
struct UnitFile
{
    std::string path; ///< A header's is absolute.
    std::string text;
    std::vector<TextRange> directives; ///< In order, less #pragma, which belongs to the code around it.
    std::vector<std::uint32_t> lineStarts;
};

enum class HeaderKind { Users, Standard, Toolkit, Missing };

/// An #include that is not switched off.
struct Include
{
    Token where; ///< The header's name as written.
    TextRange directive;
    std::string name;
    HeaderKind kind = HeaderKind::Missing;
    FileId header = FileId::Main; ///< If it is the user's.
};

/// A source with the user's headers, preprocessed. Other headers are not read.
struct TranslationUnit
{
    std::deque<UnitFile> files;
    std::vector<Include> includes;
    std::vector<Token> tokens;
    Macros macros;
    bool configuresToolkit = false; ///< It defines a macro that may change what a toolkit header means.

    const UnitFile &file(FileId id) const { return files[static_cast<std::size_t>(id)]; }

    /// Where a part of `tokens` starts.
    std::ptrdiff_t indexOf(Tokens part) const { return part.data() - tokens.data(); }

    /// From 1.
    int lineOf(const Token &token) const;

    /// The line, if the token is in the source itself. Otherwise 0.
    int sourceLineOf(const Token &token) const { return token.file == FileId::Main ? lineOf(token) : 0; }

    Diagnostic diagnosticAt(const Token &token, Severity severity, std::string message) const;
};

/// What the compiler will know before it reads the source.
struct PreprocessorEnvironment
{
    std::vector<std::string> defines; ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> includePaths;
    std::vector<std::filesystem::path> toolkitFolders;
    std::span<const SourceFile> unsavedHeaders;
};

/// Fills an empty unit. Throws a LimitExceeded at a limit, which `unit` can then place.
void preprocess(const SourceFile &source, const PreprocessorEnvironment &environment, TranslationUnit &unit);

} // namespace warpglass::compile
