#pragma once

#include "core/model/Column.h"

/// Matches the names in a data file to a struct's fields.
namespace warpglass {

/// Where each of a type's columns is among a file's names, in any case. Empty if the names do not cover them
/// all, so that the file's order has to hold. Fails if a name shows that the order does not.
Result<std::vector<std::size_t>> matchColumns(const std::vector<std::string> &names,
                                              const std::vector<Column> &columns);

/// The same for a table's header, in which "x (m)" and "pos_x" name the field x if nothing else does.
Result<std::vector<std::size_t>> matchHeader(std::vector<std::string> names,
                                             const std::vector<Column> &columns);

} // namespace warpglass
