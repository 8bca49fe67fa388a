#pragma once

#include "core/client/ResultMemory.h"
#include "core/client/Worker.h"

namespace warpglass::client {

/// Takes a job's buffers to a worker, and brings the results back. The job must outlive it, and it must
/// live for as long as the worker is to use the buffers.
class JobTransfer
{
public:
    /// Without `recycled`, each result gets fresh memory.
    explicit JobTransfer(const Job &job, ResultMemory *recycled = nullptr);

    /// Sends `order`, a request with the fields `job` and `transfers`, which are filled in here. Then waits
    /// for its first reply. If stopped meanwhile, it hangs up.
    template <class FirstReply, class Order>
    Result<FirstReply> send(Worker &worker, Order order, const std::stop_token &stop)
    {
        const auto interruption = worker.hangUpOn(stop);
        WARPGLASS_TRY(prepare(worker));
        order.job = m_job;
        order.transfers = m_transfers;
        WARPGLASS_TRY(worker.send(std::move(order)));
        WARPGLASS_TRY(sendInputs(worker));
        worker.waitForReply({});
        Result<FirstReply> reply = worker.receive<FirstReply>();
        if (reply) {
            rememberInputs(worker);
        }
        return reply;
    }

    /// Receives what Server::replyWithResults() sends. If stopped meanwhile, it hangs up.
    /// `written` is JobOutcome::written. Without it, what is still unset is told from its garbage.
    Result<std::vector<Buffer>> receiveResults(Worker &worker, std::vector<WrittenBytes> written,
                                               const std::stop_token &stop);

    /// What the worker sent with the results.
    const JobTimes &times() const { return m_times; }

    /// The memory where a simulator on this computer works, for each of the job's buffers.
    const std::vector<std::shared_ptr<platform::SharedMemory>> &results() const { return m_results; }

private:
    Result<> prepare(Worker &worker);
    protocol::Transfer transferOf(std::size_t index, Worker &worker) const;
    Result<> sendInputs(Worker &worker) const;
    void rememberInputs(Worker &worker) const;

    const Job &m_job;
    ResultMemory *m_recycled;
    std::vector<protocol::Transfer> m_transfers;
    std::vector<std::shared_ptr<platform::SharedMemory>> m_results;
    JobTimes m_times;
};

} // namespace warpglass::client
