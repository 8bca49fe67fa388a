#pragma once

#include "core/ptx/Program.h"

#include <span>

namespace warpglass::estimate {

/// What a compiler can prove of a register's values, whichever instruction wrote them.
struct RegisterFacts
{
    static constexpr unsigned widestAccess = 16;

    unsigned alignment = widestAccess; ///< A power of two that divides them all.
    bool isUniform = true;             ///< The same in all lanes.

    bool operator==(const RegisterFacts &) const = default;
};

/// By Function::registers.
std::vector<RegisterFacts> factsOf(const ptx::Program &program, const ptx::Function &function);

/// Of a register, a number or a variable's address, with any offset that it has.
RegisterFacts factsOf(const ptx::Program &program, const ptx::Operand &operand,
                      std::span<const RegisterFacts> registers);

} // namespace warpglass::estimate
