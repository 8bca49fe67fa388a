#pragma once

#include "core/protocol/Messages.h"
#include "core/protocol/ProgramMessages.h"

namespace warpglass::protocol {

/// A message as CBOR.
std::vector<std::uint8_t> encode(const Request &request);
std::vector<std::uint8_t> encode(const Reply &reply);
std::vector<std::uint8_t> encode(const ProgramMessage &message);

/// False if the bytes are not such a message.
bool decode(std::span<const std::uint8_t> bytes, Request &request);
bool decode(std::span<const std::uint8_t> bytes, Reply &reply);
bool decode(std::span<const std::uint8_t> bytes, ProgramMessage &message);

} // namespace warpglass::protocol
