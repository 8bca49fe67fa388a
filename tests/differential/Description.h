#pragma once

#include "core/ptx/DataType.h"

#include <map>
#include <string>
#include <vector>

namespace warpglass::differential {

/// `f32`, `f16x2[4]` or `u32/small[256]`.
struct Operand
{
    ptx::DataType type = ptx::DataType::B32;
    std::string range; ///< See Values.h.
    unsigned count = 1;
    bool isVector = false; ///< It was written with a count.
};

/// `output = inputs : code : options`
struct Description
{
    Operand output;
    std::vector<Operand> inputs;
    std::string code;
    std::map<std::string, double> options; ///< `name=number`. A name alone stands for 1.

    double option(const std::string &name, double otherwise = 0) const;
};

/// A line stands for one description for each way to choose among its `<a|b|c>`. `$1` repeats the first
/// choice.
std::vector<Description> parseDescriptions(const std::string &line);

std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);

} // namespace warpglass::differential
