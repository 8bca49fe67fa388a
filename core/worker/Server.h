#pragma once

#include "core/protocol/Channel.h"
#include "core/worker/HostBuffers.h"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <typeindex>

namespace warpglass::worker {

/// Serves the protocol on standard input and output, with the handlers that families of requests give it.
///
/// The main thread only reads, so it always notices a Halt and the end of its input. Requests are worked
/// on one at a time by a second thread, whose token a Halt stops. A handler's Error goes to the client.
class Server
{
public:
    using OpenDevice = std::function<Result<std::unique_ptr<Device>>(DeviceId)>;

    explicit Server(OpenDevice openDevice);

    /// For a request with one reply: `Result<SomeReply> handler(const Question &, const std::stop_token &)`.
    template <class Question, class Handler>
    void answer(Handler handler)
    {
        accept<Question>([this, handler = std::move(handler)](Question question) {
            begin([this, handler, question = std::move(question)](const std::stop_token &halt) -> Result<> {
                auto answered = handler(question, halt);
                WARPGLASS_TRY(answered);
                reply(std::move(*answered));
                return {};
            });
        });
    }

    /// For a side request: `Result<SomeReply> handler(const Question &)`. It runs on the main thread, beside
    /// other work, so it must be quick and must not use device().
    template <class Question, class Handler>
    void answerSideRequest(Handler handler)
    {
        accept<Question>([this, handler = std::move(handler)](const Question &question) {
            auto answered = handler(question);
            reply(answered ? protocol::Reply(std::move(*answered)) : protocol::Reply(answered.error()),
                  protocol::ReplyOrder::Aside);
        });
    }

    /// For a request with the fields `job` and `transfers`. The handler sends its own replies:
    /// `Result<> handler(const Order &, const std::vector<HostBuffer> &, const std::stop_token &)`.
    template <class Order, class Handler>
    void takeJob(Handler handler)
    {
        accept<Order>([this, handler = std::move(handler)](Order order) {
            auto buffers = m_receiver.receive(order.job.device, order.transfers, m_stream);
            begin([handler, order = std::move(order),
                   buffers = std::move(buffers)](const std::stop_token &halt) -> Result<> {
                WARPGLASS_TRY(buffers);
                return handler(order, *buffers, halt);
            });
        });
    }

    void reply(const protocol::Reply &message, protocol::ReplyOrder turn = protocol::ReplyOrder::InOrder);

    /// Sends Results, and after them the bytes of those results that the client cannot map.
    void replyWithResults(protocol::Results results, std::span<const protocol::Transfer> transfers,
                          std::span<const HostBuffer> buffers);

    /// Opened when it is first asked for, and kept.
    Result<Device *> device(const DeviceId &id);

    const protocol::SetLimits &limits() const { return m_limits; }

    /// When the input closes it ends the process, even in the middle of a kernel: that is how a GPU is
    /// stopped, and why no worker outlives its client.
    [[noreturn]] void serve();

private:
    using Clock = std::chrono::steady_clock;

    template <class Message, class Receive>
    void accept(Receive receive)
    {
        m_acceptors[typeid(Message)] = [receive = std::move(receive)](protocol::Request &request) {
            receive(std::move(std::get<Message>(request)));
        };
    }

    void dispatch(protocol::Request &request);
    void begin(std::function<Result<>(const std::stop_token &)> work);
    bool waitForRequest();

    OpenDevice m_openDevice;
    platform::Stream m_stream = platform::Stream::takeStandardStreams();
    std::mutex m_writing;
    BufferReceiver m_receiver;
    protocol::SetLimits m_limits;
    std::map<std::type_index, std::function<void(protocol::Request &)>> m_acceptors;
    std::map<std::optional<int>, std::unique_ptr<Device>> m_devices;
    std::atomic<Clock::time_point> m_idleSince = Clock::now(); ///< The end of time while there is work.
    std::jthread m_work;
};

} // namespace warpglass::worker
