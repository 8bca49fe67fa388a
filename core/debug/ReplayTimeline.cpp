#include "core/debug/ReplayTimeline.h"

#include <algorithm>
#include <cmath>

namespace warpglass::debug {
namespace {

/// Bounds the search for one to drop, where checkpoints are small.
constexpr std::size_t maxCheckpoints = 1024;

double distanceBetween(Moment one, Moment other)
{
    return std::abs(static_cast<double>(one) - static_cast<double>(other));
}

} // namespace

ReplayTimeline::ReplayTimeline(SteppedJob &steppedJob, CheckpointLimits limits)
    : m_job(steppedJob)
    , m_limits(limits)
{
    keepCheckpoint();
    goTo(Moment{limits.lookAhead});
    goTo(Moment::Start);
}

void ReplayTimeline::advance(Moment until, StopSearch &search, const std::stop_token &halt)
{
    const std::uint64_t interval = m_limits.checkpointInterval;
    takeDueTurns();
    while (m_job.now() < until && !m_job.position().hasEnded && !search.isOver && !halt.stop_requested()) {
        const Moment checkpointDue{(static_cast<std::uint64_t>(m_job.now()) / interval + 1) * interval};
        const Moment turnDue = m_turnsTaken < m_turns.size() ? m_turns[m_turnsTaken].moment : endOfTime;
        m_job.run(std::min({until, checkpointDue, turnDue}), search, halt);
        if (m_job.now() == checkpointDue && !m_hasExtraObservers) {
            keepCheckpoint();
        }
        takeDueTurns();
    }
    if (m_job.position().hasEnded || m_job.now() > m_horizon) {
        m_horizon = m_job.now();
        m_horizonIsEnd = m_job.position().hasEnded;
    }
}

void ReplayTimeline::takeDueTurns()
{
    while (m_turnsTaken < m_turns.size() && m_turns[m_turnsTaken].moment == m_job.now()) {
        m_job.giveTurnTo(m_turns[m_turnsTaken++].warp);
    }
}

void ReplayTimeline::arriveAt(Moment moment, const std::stop_token &halt)
{
    const auto &[nearest, checkpoint] = *std::prev(m_checkpoints.upper_bound(moment));
    if (m_hasExtraObservers || moment < m_job.now() || nearest > m_job.now()) {
        restore(checkpoint);
    }
    StopSearch none;
    advance(moment, none, halt);
}

std::optional<StopHit> ReplayTimeline::seekForward(const StopCondition &stopCondition, Moment earliest)
{
    StopSearch search{.stopCondition = &stopCondition, .earliest = earliest};
    advance(endOfTime, search, m_halt);
    if (search.hit) {
        returnTo(search.hit->moment);
    }
    return search.hit;
}

std::optional<StopHit> ReplayTimeline::seekBack(const StopCondition &stopCondition)
{
    const Moment origin = m_job.now();
    std::optional<StopHit> hit;
    bool mayBeEarlier = true;
    for (Moment end = origin; !hit && mayBeEarlier && end > Moment::Start && !isHalted();) {
        restore(std::prev(m_checkpoints.lower_bound(end))->second);
        const Moment begin = m_job.now();
        mayBeEarlier = !stopCondition.within || m_job.hasStarted(*stopCondition.within);
        StopSearch search{.stopCondition = &stopCondition, .wants = StopSearch::Wants::Last};
        if (!mayBeEarlier || !stopCondition.within || m_job.block(*stopCondition.within) != nullptr) {
            advance(end, search, m_halt);
        }
        hit = isHalted() ? std::nullopt : search.hit;
        end = begin;
    }
    returnTo(hit ? hit->moment : origin);
    return hit;
}

void ReplayTimeline::giveTurnTo(unsigned warp)
{
    if (m_job.runningBlock()->currentWarp != warp) {
        forgetFuture();
        m_turns.push_back({m_job.now(), warp});
        takeDueTurns();
    }
}

void ReplayTimeline::forgetLaterTurns()
{
    if (m_turnsTaken < m_turns.size()) {
        forgetFuture();
    }
}

void ReplayTimeline::forgetFuture()
{
    m_turns.resize(m_turnsTaken);
    dropCheckpointsAfter(m_job.now());
}

void ReplayTimeline::startAfresh()
{
    restore(m_checkpoints.begin()->second);
    if (!m_turns.empty()) {
        dropCheckpointsAfter(m_turns.front().moment);
        m_turns.clear();
    }
}

void ReplayTimeline::perform(std::span<sim::Observer *const> extraObservers)
{
    m_job.restart(extraObservers);
    m_hasExtraObservers = true;
    m_turnsTaken = 0;
    StopSearch none;
    advance(endOfTime, none, m_halt);
}

void ReplayTimeline::restore(const Checkpoint &checkpoint)
{
    m_job.restore(checkpoint.snapshot);
    m_turnsTaken = checkpoint.turnsTaken;
    m_hasExtraObservers = false;
}

void ReplayTimeline::keepCheckpoint()
{
    if (m_checkpoints.contains(m_job.now())) {
        return;
    }
    const auto kept = m_checkpoints.emplace(m_job.now(), Checkpoint{m_job.save(), m_turnsTaken}).first;
    m_ownBytes += kept->second.snapshot.ownBytes;
    while (m_checkpoints.size() > 1
           && (checkpointBytes() > m_limits.checkpointBytes || m_checkpoints.size() > maxCheckpoints)) {
        drop(leastUseful());
    }
}

/// The one that leaves the smallest gap for its distance. So checkpoints stay dense near the present, where
/// the next step back will need one, and thin out away from it.
ReplayTimeline::Checkpoints::const_iterator ReplayTimeline::leastUseful() const
{
    auto least = std::prev(m_checkpoints.end());
    double leastWorth = INFINITY;
    for (auto one = std::next(m_checkpoints.begin()); std::next(one) != m_checkpoints.end(); ++one) {
        const double worth = distanceBetween(std::prev(one)->first, std::next(one)->first)
                             / (distanceBetween(one->first, m_job.now()) + 1);
        if (worth < leastWorth) {
            leastWorth = worth;
            least = one;
        }
    }
    return least;
}

void ReplayTimeline::dropCheckpointsAfter(Moment moment)
{
    ++m_orderRevision;
    while (m_checkpoints.rbegin()->first > moment) {
        drop(std::prev(m_checkpoints.end()));
    }
}

void ReplayTimeline::drop(Checkpoints::const_iterator checkpoint)
{
    m_ownBytes -= checkpoint->second.snapshot.ownBytes;
    m_checkpoints.erase(checkpoint);
}

} // namespace warpglass::debug
