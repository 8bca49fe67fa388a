#pragma once

#include <string>
#include <tuple>

namespace warpglass {

/// A line of the user's code. Code from the toolkit's headers counts as the line that called it.
struct SourceLocation
{
    int line = 0; ///< From 1. 0 if it is unknown.

    /// The path of one of the user's headers, or of a program's other sources. Empty for the source, whatever
    /// its name.
    std::string header;

    explicit operator bool() const { return line != 0; }

    /// The line if it lies in this file, or else 0. For whoever shows one file.
    int lineIn(const std::string &otherHeader) const { return header == otherHeader ? line : 0; }
    int lineInSource() const { return lineIn({}); }

    std::string file(const std::string &sourceName) const { return header.empty() ? sourceName : header; }

    bool operator==(const SourceLocation &) const = default;

    /// By file, with the source first, and then by line.
    auto operator<=>(const SourceLocation &right) const
    {
        return std::tie(header, line) <=> std::tie(right.header, right.line);
    }
};

/// "line 7", or "line 7 of helpers.cuh".
std::string toText(const SourceLocation &location);

/// "lines 7 and 9", or "line 7 and line 3 of helpers.cuh". Only `one` if the other is the same or unknown.
std::string toText(const SourceLocation &one, const SourceLocation &other);

/// "7", or "helpers.cuh:7". For a table.
std::string briefTextOf(const SourceLocation &location);

/// The last part of a path.
std::string fileNameOf(const std::string &path);

} // namespace warpglass
