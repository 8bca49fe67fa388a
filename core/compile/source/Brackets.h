#pragma once

#include "core/compile/source/Lexer.h"

#include <optional>

namespace warpglass::compile {

/// Pairs the brackets of code that may be half typed.
class Brackets
{
public:
    /// Throws a LimitExceeded if they nest too deep.
    explicit Brackets(Tokens tokens);

    /// What closes the bracket at `open`, if anything does.
    std::optional<std::size_t> closer(std::size_t open) const;

private:
    std::vector<std::uint32_t> m_closers;
};

/// If a namespace or an `extern "C" {` starts at `start`, the index of its brace.
std::optional<std::size_t> scopeBrace(Tokens tokens, std::size_t start);

} // namespace warpglass::compile
