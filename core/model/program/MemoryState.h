#pragma once

#include "core/model/program/Timeline.h"

namespace warpglass {

/// Bytes that one kind of call wrote last.
struct WrittenStretch
{
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    CallKind writer = CallKind::Copy;
};

/// A block as it is just after some call.
struct BlockState
{
    MemoryBlockId block{};
    std::vector<WrittenStretch> stretches; ///< In order. A launch counts from its first write to its last.
    bool isFreed = false;                  ///< By that very call.
    bool isRead = false;                   ///< Likewise.
    bool isWritten = false;
};

/// The memory that exists after a call, in the order in which it came up.
std::vector<BlockState> memoryAfter(const Timeline &timeline, std::size_t call);

} // namespace warpglass
