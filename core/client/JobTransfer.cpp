#include "core/client/JobTransfer.h"

#include "core/base/Wording.h"
#include "core/model/Garbage.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpglass::client {
namespace {

/// Memory costs nothing until it is touched, so each buffer may be granted and the run still be killed.
Result<> checkHostMemory(const Job &job)
{
    constexpr std::uint64_t worthAsking = 16 << 20;
    std::set<const std::byte *> inputs;
    std::uint64_t needed = 0;
    for (const JobBuffer &buffer : job.buffers) {
        const std::span<const std::byte> bytes = buffer.input.bytes();
        needed += (inputs.insert(bytes.data()).second ? 2 : 1) * bytes.size();
    }
    if (const std::uint64_t limit = needed > worthAsking ? platform::totalHostMemory() : needed;
        needed > limit) {
        return fail(
            ErrorCode::OutOfMemory,
            fmt::format("The inputs and their results need {} of memory, but Warpglass may use {} here.",
                        bytesText(needed), bytesText(limit)),
            "Use fewer elements.");
    }
    return {};
}

} // namespace

JobTransfer::JobTransfer(const Job &job, ResultMemory *recycled)
    : m_job(job)
    , m_recycled(recycled)
{}

Result<> JobTransfer::prepare(Worker &worker)
{
    WARPGLASS_TRY(checkHostMemory(m_job));
    m_results.clear();
    m_transfers.clear();
    for (const JobBuffer &buffer : m_job.buffers) {
        const std::size_t bytes = buffer.input.bytes().size();
        auto memory = m_recycled != nullptr ? m_recycled->take(bytes) : platform::SharedMemory::create(bytes);
        if (!memory) {
            memory.error().cause =
                "There is no room for the result of " + buffer.input.name + ". " + memory.error().cause;
            return fail(memory.error());
        }
        m_results.push_back(std::move(*memory));
        m_transfers.push_back(transferOf(m_transfers.size(), worker));
    }
    worker.keptInputs().clear();
    return {};
}

protocol::Transfer JobTransfer::transferOf(std::size_t index, Worker &worker) const
{
    const Buffer &input = m_job.buffers[index].input;
    protocol::Transfer transfer{.bytes = input.bytes().size()};
    if (!worker.isRemote()) {
        transfer.result = m_results[index]->locator();
        transfer.input = input.memory ? input.memory->locator() : transfer.result;
        return transfer;
    }
    // A buffer's bytes never change, so the same memory is the same revision.
    const auto &kept = worker.keptInputs();
    const auto same = std::ranges::find(kept, input.memory, [](const auto &memory) { return memory.lock(); });
    if (input.memory && same != kept.end()) {
        transfer.kept = static_cast<std::uint32_t>(same - kept.begin());
    }
    return transfer;
}

Result<> JobTransfer::sendInputs(Worker &worker) const
{
    for (std::size_t index = 0; index < m_transfers.size(); ++index) {
        if (m_transfers[index].isStreamed() && !m_transfers[index].kept) {
            WARPGLASS_TRY(worker.sendBytes(m_job.buffers[index].input.bytes()));
        }
    }
    return {};
}

void JobTransfer::rememberInputs(Worker &worker) const
{
    for (const JobBuffer &buffer : m_job.buffers) {
        worker.keptInputs().emplace_back(buffer.input.memory);
    }
}

Result<std::vector<Buffer>> JobTransfer::receiveResults(Worker &worker, std::vector<WrittenBytes> written,
                                                        const std::stop_token &stop)
{
    const auto interruption = worker.hangUpOn(stop);
    const auto results = worker.receive<protocol::Results>();
    WARPGLASS_TRY(results);
    if (worker.isRemote()) {
        for (const auto &memory : m_results) {
            WARPGLASS_TRY(worker.receiveBytes(memory->bytes()));
        }
    }
    const auto isPlace = [&](std::uint32_t place) { return place < m_results.size(); };
    if (results->places.size() != m_results.size() || !std::ranges::all_of(results->places, isPlace)) {
        worker.hangUp();
        return fail(ErrorCode::WorkerLost, "The worker sent the results of another job.");
    }
    m_times = results->times;
    std::vector<Buffer> buffers;
    for (std::size_t index = 0; index < m_results.size(); ++index) {
        const std::uint32_t place = results->places[index];
        const Buffer &before = m_job.buffers[place].input;
        Buffer &result = buffers.emplace_back(m_job.buffers[index].input);
        result.memory = m_results[place];
        result.written = nullptr;
        if (before.written) {
            result.written = std::make_shared<const WrittenBytes>(
                place < written.size() ? std::move(written[place]) : writtenOver(before, result.bytes()));
        }
    }
    return buffers;
}

} // namespace warpglass::client
