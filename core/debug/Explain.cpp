#include "core/debug/Explain.h"

#include "core/debug/Elements.h"

#include <algorithm>
#include <deque>
#include <set>

namespace warpglass::debug {
namespace {

class Explainer
{
public:
    Explainer(PreparedJob preparedJob, const NamedElement &element, std::size_t buffer, std::stop_token halt)
        : m_job(std::move(preparedJob), SteppedJob::Detail::Accesses)
        , m_buffer(buffer)
        , m_halt(std::move(halt))
        , m_explanation{element}
    {}

    Result<Explanation> explain()
    {
        // Which memory ends up under the buffer's name is known only after the last swap.
        const auto swaps = [](const JobRepeat &repeat) { return !repeat.swaps.empty(); };
        if (std::ranges::any_of(m_job.prepared().job.repeats, swaps)) {
            WARPGLASS_TRY(run({}));
        }
        m_target = targetOf(m_job, m_buffer, m_explanation.element.index);
        for (std::size_t index = 0; index < m_job.prepared().buffers.size(); ++index) {
            const auto address = static_cast<std::uint64_t>(m_job.placeOf(index).address);
            m_buffersByAddress[address] = &m_job.prepared().buffers[index];
        }
        WARPGLASS_TRY(findWrites());
        if (!m_explanation.writes.empty()) {
            WARPGLASS_TRY(findReads());
        }
        return std::move(m_explanation);
    }

private:
    Result<> run(const StopCondition &stopCondition)
    {
        StopSearch search{&stopCondition};
        m_job.restart();
        m_job.run(endOfTime, search, m_halt);
        if (m_halt.stop_requested()) {
            return fail(ErrorCode::Stopped, "Stopped.");
        }
        return m_job.position().problem ? fail(*m_job.position().problem) : Result<>();
    }

    Result<> findWrites()
    {
        WARPGLASS_TRY(
            run({.onAccess = [this](const Context &context, const Op &op, const MemoryAccess &access) {
                for (const unsigned lane : LanesOf(m_target.writersIn(access))) {
                    noteWrite(context, op, lane);
                }
                return LaneMask{0};
            }}));
        m_explanation.writes.assign(m_writes.begin(), m_writes.end());
        m_explanation.value = bytesAt(m_job, m_target);
        return {};
    }

    /// Where several lanes store to one place at once, the simulator keeps the last lane's value.
    void noteWrite(const Context &context, const Op &op, unsigned lane)
    {
        m_writer = threadOf(context, lane);
        const Explanation::Write write{coordinatesOf(m_writer, context.launch->call().shape),
                                       locationAt(context, op, lane), m_job.launchId(), m_job.launchNumber()};
        ++m_stores;
        if (m_writes.empty() || m_writes.back() != write) {
            ++m_explanation.writeCount;
            m_writes.push_back(write);
        }
        if (m_writes.size() > Explanation::maxWrites) {
            m_writes.pop_front();
        }
    }

    /// The last store is known by its count, since the run repeats exactly.
    Result<> findReads()
    {
        std::uint64_t stores = 0;
        return run({.onAccess = [&](const Context &context, const Op &op, const MemoryAccess &access) {
            stores += sim::laneCount(m_target.writersIn(access));
            const unsigned lane = m_writer.lane();
            const bool isWriter = context.block->number == m_writer.block
                                  && context.warp->index == m_writer.warp()
                                  && m_job.launchNumber() == m_writes.back().earlierLaunches;
            if (stores < m_stores && isWriter && access.kind != AccessKind::Write
                && (access.lanes & laneBit(lane)) != 0) {
                noteRead(context, op, access, lane);
            }
            return stores >= m_stores ? access.lanes : 0;
        }});
    }

    /// A vector's load reads several elements.
    void noteRead(const Context &context, const Op &op, const MemoryAccess &access, unsigned lane)
    {
        const auto buffer = m_buffersByAddress.find(access.region.start);
        if (buffer == m_buffersByAddress.end() && !access.isShared()) {
            return;
        }
        for (std::uint64_t offset = access.offsetOf(lane); offset < access.offsetOf(lane) + access.bytes;
             ++offset) {
            if (access.isShared()) {
                const analysis::ArrayElement shared = analysis::elementAt(context, access, offset);
                add({shared.name, static_cast<std::uint64_t>(shared.index)}, locationAt(context, op, lane),
                    m_explanation.sharedReads);
            } else {
                add({buffer->second->name, offset / std::max<std::size_t>(buffer->second->element.size, 1)},
                    locationAt(context, op, lane), m_explanation.reads);
            }
        }
    }

    void add(const NamedElement &element, const SourceLocation &location,
             std::vector<Explanation::Read> &reads)
    {
        if (m_read.contains({&reads, element})) {
            return;
        }
        if (reads.size() == Explanation::maxReads) {
            m_explanation.readsAreCut = true;
            return;
        }
        m_read.emplace(&reads, element);
        reads.push_back({element, location});
    }

    SteppedJob m_job;
    std::size_t m_buffer;
    std::stop_token m_halt;
    Explanation m_explanation;
    WatchedBytes m_target;
    std::map<std::uint64_t, const analysis::WatchedBuffer *> m_buffersByAddress;
    std::deque<Explanation::Write> m_writes;
    std::uint64_t m_stores = 0; ///< Of single lanes.
    ThreadId m_writer;
    std::set<std::pair<const std::vector<Explanation::Read> *, NamedElement>> m_read;
};

} // namespace

Result<Explanation> explain(PreparedJob preparedJob, const NamedElement &element, const std::stop_token &halt)
{
    const Result<std::size_t> buffer = findBuffer(preparedJob, element);
    WARPGLASS_TRY(buffer);
    return Explainer(std::move(preparedJob), element, *buffer, halt).explain();
}

} // namespace warpglass::debug
