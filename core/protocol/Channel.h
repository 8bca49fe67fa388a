#pragma once

#include "core/platform/Stream.h"
#include "core/protocol/Messages.h"

/// The worker begins with a line of text that names its version. After that, each message is its length in
/// four bytes, low byte first, and then CBOR. The length's top bit marks the reply to a side request.
namespace warpglass::protocol {

constexpr std::uint32_t maxMessageBytes = 1U << 30;

/// Another computer's replies are held to less, so that they cannot use up this one's memory.
enum class ReplyOrigin { Local, Remote };
constexpr std::uint32_t maxRemoteMessageBytes = 96 << 20;
constexpr std::uint64_t maxRemoteItems = 1 << 21;

/// A side request is a quick question that is answered at once, even in the middle of another request.
enum class ReplyOrder { InOrder, Aside };

struct ReceivedReply
{
    Reply reply;
    ReplyOrder turn = ReplyOrder::InOrder;
};

bool sendGreeting(platform::Stream &stream);

/// The worker's version, if this line is its greeting and not something that a login script printed.
std::optional<int> versionInGreeting(std::string_view line);

// These fail if the other side has gone, or has sent something that is no message.

/// A message's CBOR or a result's bytes, and a line's end that pushes them through the link.
bool sendBlock(platform::Stream &stream, std::span<const std::byte> bytes);
bool receiveBlock(platform::Stream &stream, std::span<std::byte> bytes);

bool sendRequest(platform::Stream &stream, const Request &request);
bool sendReply(platform::Stream &stream, const Reply &reply, ReplyOrder turn = ReplyOrder::InOrder);
std::optional<Request> receiveRequest(platform::Stream &stream);
std::optional<ReceivedReply> receiveReply(platform::Stream &stream, ReplyOrigin origin);

} // namespace warpglass::protocol
