#pragma once

#include "core/sim/decode/Decoder.h"
#include "core/sim/memory/RegionWindow.h"

namespace warpglass::sim {

/// Decodes an instruction if it is one of the family's, and returns false if not.
using Family = bool (*)(Decoder &decoder);

/// In the order in which they are asked.
std::span<const Family> families();

// What families do for the Decoder and for each other.

Slot specialRegister(Decoder &decoder, std::string_view name, DataType type);

/// Emits an op that touches memory, after one that tells the Observer. It fills in all but the handler
/// and the operands from FirstData on.
bool emitAccess(Decoder &decoder, Op op, AddressSlots address, AccessForm form, AccessDetails details = {});

/// Whether a RegionWindow can serve an access.
bool suitsWindow(const AddressSlots &address, unsigned bytes);

/// Takes `.volatile`, `.acquire`, `.gpu` and the like.
std::optional<Ordering> takeOrdering(Decoder &decoder);

/// Takes what only steers a GPU's caches, and says whether the last operand went with it.
bool takeCacheHints(Decoder &decoder);

void emitStoreOfRows(Decoder &decoder, AddressSlots address, Slot rows, std::uint32_t bytes);

/// Lets the mbarrier at an address track the thread's copies, and arrives there.
void emitCopyArrival(Decoder &decoder, AddressSlots barrier, Slot count);

/// A call of `printf`, `malloc` or another function that the driver provides. False if it is none.
bool decodeBuiltinCall(Decoder &decoder, std::string_view name, Slot result, std::span<const Slot> arguments);

/// The same for the device runtime's functions.
bool decodeDeviceRuntimeCall(Decoder &decoder, std::string_view name, Slot result,
                             std::span<const Slot> arguments);

} // namespace warpglass::sim
