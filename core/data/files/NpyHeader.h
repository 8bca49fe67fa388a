#pragma once

#include "core/model/Type.h"

namespace warpglass {

/// One number in an element of a NumPy array.
struct NpyField
{
    std::string path; ///< Spelt like a Column's.
    std::size_t offset = 0;
    ScalarKind scalar = ScalarKind::UInt8;
    bool bigEndian = false;
};

/// What the dictionary at the start of a .npy file says.
struct NpyHeader
{
    std::vector<NpyField> fields; ///< Empty if the elements are raw bytes.
    std::size_t elementBytes = 0;
    std::vector<std::size_t> shape;
    bool fortranOrder = false;
};

Result<NpyHeader> parseNpyHeader(std::string_view text);

/// The dictionary for elements of this type with their columns packed, each as npyScalarFor() it.
std::string npyHeaderText(const Type &element, const std::vector<std::size_t> &shape);

/// NumPy has no bfloat16 and no fp8, and a float holds them exactly.
ScalarKind npyScalarFor(ScalarKind kind);

} // namespace warpglass
