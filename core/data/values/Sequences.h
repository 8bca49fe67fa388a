#pragma once

#include "core/data/values/ValueWriter.h"

namespace warpglass {

// Both give a value to every number of every element, in the order of memory. Pointers stay null.

Result<> fillIota(const Value &fill, const Type &element, std::span<std::byte> bytes,
                  const ValueContext &context);
Result<> fillRandom(const Value &fill, const Type &element, std::span<std::byte> bytes,
                    const ValueContext &context);

/// A fill's `seed`, or else the one that follows from the buffer's name.
Result<std::uint64_t> seedOf(const Value &fill, const ValueContext &context);

/// Calls `fillOne` with each index until it fails, and reports progress in between.
template <class FillOne>
Result<> forEachElement(std::size_t count, const ValueContext &context, FillOne fillOne)
{
    constexpr std::size_t stride = 1 << 16;
    const std::string what = "Filling " + context.name;
    for (std::size_t index = 0; index < count; ++index) {
        if (index % stride == 0) {
            WARPGLASS_TRY(context.progress.reach(what, index, count));
        }
        WARPGLASS_TRY(fillOne(index));
    }
    return {};
}

} // namespace warpglass
