#include "core/protocol/Channel.h"

#include "core/protocol/Encoding.h"
#include "core/protocol/Structure.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace warpglass::protocol {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Lengths and buffers travel as they lie in memory.");

constexpr std::string_view greetingStart = "warpglass-worker protocol ";
/// srun holds a program's output back until the end of a line.
constexpr std::byte lineEnd{'\n'};
constexpr std::uint32_t sideRequestBit = 1U << 31;

template <class Message>
bool send(platform::Stream &stream, const Message &message, std::uint32_t marks)
{
    const std::vector<std::uint8_t> bytes = encode(message);
    const std::uint32_t header = static_cast<std::uint32_t>(bytes.size()) | marks;
    return bytes.size() <= maxMessageBytes && stream.write(std::as_bytes(std::span(&header, 1)))
           && sendBlock(stream, std::as_bytes(std::span(bytes)));
}

std::optional<std::uint32_t> receiveHeader(platform::Stream &stream)
{
    std::uint32_t header = 0;
    return stream.read(std::as_writable_bytes(std::span(&header, 1))) ? std::optional(header) : std::nullopt;
}

template <class Message>
bool receiveBody(platform::Stream &stream, std::uint32_t length, Message &message, ReplyOrigin origin)
{
    if (length > (origin == ReplyOrigin::Remote ? maxRemoteMessageBytes : maxMessageBytes)) {
        return false;
    }
    std::vector<std::uint8_t> bytes(length);
    return receiveBlock(stream, std::as_writable_bytes(std::span(bytes)))
           && (origin == ReplyOrigin::Local || countItems(bytes) <= maxRemoteItems) && decode(bytes, message);
}

} // namespace

bool sendGreeting(platform::Stream &stream)
{
    const std::string line = fmt::format("{}{}\n", greetingStart, version);
    return stream.write(std::as_bytes(std::span(line)));
}

std::optional<int> versionInGreeting(std::string_view line)
{
    const std::size_t start = line.find(greetingStart);
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    line.remove_prefix(start + greetingStart.size());
    int number = 0;
    std::from_chars(line.begin(), line.end(), number);
    return number;
}

bool sendBlock(platform::Stream &stream, std::span<const std::byte> bytes)
{
    return stream.write(bytes) && stream.write({&lineEnd, 1});
}

bool receiveBlock(platform::Stream &stream, std::span<std::byte> bytes)
{
    std::byte last{};
    return stream.read(bytes) && stream.read({&last, 1}) && last == lineEnd;
}

bool sendRequest(platform::Stream &stream, const Request &request)
{
    return send(stream, request, 0);
}

bool sendReply(platform::Stream &stream, const Reply &reply, ReplyOrder turn)
{
    return send(stream, reply, turn == ReplyOrder::Aside ? sideRequestBit : 0);
}

std::optional<Request> receiveRequest(platform::Stream &stream)
{
    const std::optional<std::uint32_t> header = receiveHeader(stream);
    Request request;
    if (!header || !receiveBody(stream, *header, request, ReplyOrigin::Local)) {
        return std::nullopt;
    }
    return request;
}

std::optional<ReceivedReply> receiveReply(platform::Stream &stream, ReplyOrigin origin)
{
    const std::optional<std::uint32_t> header = receiveHeader(stream);
    Reply reply;
    if (!header || !receiveBody(stream, *header & ~sideRequestBit, reply, origin)) {
        return std::nullopt;
    }
    return ReceivedReply{std::move(reply),
                         (*header & sideRequestBit) != 0 ? ReplyOrder::Aside : ReplyOrder::InOrder};
}

} // namespace warpglass::protocol
