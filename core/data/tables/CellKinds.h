#pragma once

#include <string>

/// What a cell's text alone says about its part in a table.
namespace warpglass {

/// With a hyphen for a typesetter's minus, or for the dash that a word processor makes of one.
std::string withPlainMinus(std::string_view cell);

/// A valid one, with either decimal sign.
bool isNumber(std::string_view cell);

/// Digits, perhaps after a sign.
bool isWholeNumber(std::string_view cell);

/// Whether a cell is meant as a number, a valid one or not: "1.5", "$3", "3kg", "NA".
bool isMeantAsNumber(std::string_view cell);

/// Whether a cell could stand in for a value, and so is not certainly a name: "<0.1", "-", "#REF!", "ca. 5".
bool mayBeValue(std::string_view cell);

/// "m/s", "kHz", "[counts]".
bool isUnit(std::string_view cell);

/// "mass" for "mass (kg)" or "mass[kg]". An index, as in "hits[2]", stays.
std::string_view withoutUnit(std::string_view name);

/// Whether the rest of a line, from a `#` on, is a comment. A spreadsheet's errors begin with `#` too, in
/// every language, and it fills a cell with them when a number does not fit.
bool isComment(std::string_view text);

} // namespace warpglass
