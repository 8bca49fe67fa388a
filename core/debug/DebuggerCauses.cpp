// The moves that go to the cause of something: a wrong value, a NaN or a finding.

#include "core/analysis/notes/ArithmeticCheck.h"
#include "core/debug/Debugger.h"
#include "core/debug/FindingMoments.h"
#include "core/debug/Lanes.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::debug {
namespace {

/// Which of several findings fits another best. 0 for a different defect.
int likeness(const Finding &one, const Finding &other)
{
    if (!isSameDefect(one, other)) {
        return 0;
    }
    const bool sharesLine = one.location == other.location || one.location == other.otherLocation;
    return 1 + (one.buffer == other.buffer ? 1 : 0) + (sharesLine ? 2 : 0)
           + (one.message == other.message ? 4 : 0);
}

std::string differenceText(const std::string &element, const Type &type, std::span<const std::byte> here,
                           std::span<const std::byte> seen)
{
    const std::string values =
        type.kind == TypeKind::Scalar
            ? fmt::format("{} comes to {} here, and was {} in the run", element,
                          formatScalar(type.scalar, here.data()), formatScalar(type.scalar, seen.data()))
            : fmt::format("{} comes to another value here than in the run", element);
    const bool mayRound = type.kind != TypeKind::Scalar || isFloating(type.scalar);
    return values
           + (mayRound ? ". The debugger's unoptimised build fuses no multiplication with an addition, so it "
                         "rounds differently, and threads may take other turns."
                       : ". The debugger runs an unoptimised build, in which threads may take other turns.");
}

} // namespace

/// Runs that the user saw had the scheduler's own order.
void Debugger::startAfresh()
{
    m_timeline.startAfresh();
    m_stepper.forgetBlockSteps();
}

void Debugger::make(const moves::ToLastWrite &move)
{
    startAfresh();
    m_timeline.goTo(endOfTime);
    const std::size_t buffer = *findBuffer(m_job->prepared(), move.element);
    const WatchedBytes target = targetOf(*m_job, buffer, move.element.index);
    const std::string element = elementText(m_job->prepared(), move.element);
    const std::vector<std::byte> value = bytesAt(*m_job, target);
    if (value != move.seen && value.size() == move.seen.size()) {
        m_caveat = differenceText(element, m_job->prepared().buffers[buffer].element, value, move.seen);
    }
    const auto lastWriter = [&target](const Context &, const Op &, const MemoryAccess &access) {
        const LaneMask lanes = target.writersIn(access);
        return lanes != 0 ? laneBit(sim::lastLane(lanes)) : 0;
    };
    if (pick(m_timeline.seekBack({.onAccess = lastWriter}))) {
        m_reason = fmt::format("{} is about to write {}.", pickedText(), element);
    } else if (!m_timeline.isHalted()) {
        make(moves::Begin());
        m_reason = fmt::format("No thread writes {}.", element);
    }
}

/// Library code makes NaNs that it then throws away, so only the user's own lines count.
void Debugger::make(moves::ToFirstNan /*move*/)
{
    const Moment origin = m_job->now();
    const auto getsNan = [](const Context &context, const Op &op) {
        return context.kernel->origins[context.pcOf(op)].line != LineId::None
                   ? analysis::lanesThatGotNan(context, op)
                   : 0;
    };
    m_timeline.goTo(Moment::Start);
    if (pick(m_timeline.seekForward({.onFloats = getsNan}, Moment::Start))) {
        m_reason = fmt::format("{} is about to get the first NaN.", pickedText());
    } else {
        m_timeline.returnTo(origin);
        m_reason = "No thread ever gets a NaN.";
    }
}

bool Debugger::updateFindings()
{
    if (m_orderOfFindings != m_timeline.orderRevision()) {
        auto findings = dateFindings(*m_job, m_timeline);
        m_orderOfFindings = findings ? std::optional(m_timeline.orderRevision()) : std::nullopt;
        m_findings = std::move(findings).value_or(std::vector<DatedFinding>());
    }
    return m_orderOfFindings.has_value();
}

void Debugger::open(const DatedFinding &dated)
{
    m_timeline.goTo(dated.moment);
    pickRunningWarp();
    if (const auto thread =
            dated.finding.thread ? threadIdOf(*dated.finding.thread, shape()) : std::nullopt) {
        m_block = {m_job->launchNumber(), thread->block};
        m_thread = thread->thread;
    }
    m_reason = dated.finding.message;
}

void Debugger::make(moves::ToNextFinding /*move*/)
{
    if (!updateFindings()) {
        return;
    }
    const auto next = std::ranges::upper_bound(m_findings, m_job->now(), {}, &DatedFinding::moment);
    if (next != m_findings.end()) {
        open(*next);
    } else {
        m_reason = m_findings.empty() ? "The checks find nothing in this run." : "There is no later finding.";
    }
}

void Debugger::make(const moves::ToFinding &move)
{
    startAfresh();
    if (isAdvice(move.finding)) {
        goToFirstArrival(move.finding);
        return;
    }
    if (!updateFindings()) {
        return;
    }
    const auto likenessTo = [&move](const DatedFinding &dated) {
        return likeness(move.finding, dated.finding);
    };
    const auto best = std::ranges::max_element(m_findings, {}, likenessTo);
    if (best != m_findings.end() && likenessTo(*best) > 0) {
        open(*best);
        return;
    }
    goToFirstArrival(move.finding);
    m_caveat =
        "The debugger's unoptimised build does not reproduce this finding, so there is no moment to show.";
}

/// In that launch from that round and child grid on, and by that thread. Either may be left open.
std::optional<StopHit> Debugger::firstArrivalAt(LineId line, std::optional<LaunchId> launch,
                                                std::optional<ThreadCoordinates> thread)
{
    const auto hasArrived = [&](const Context &context, const Op &op) -> LaneMask {
        const LaunchId current = context.launch->call().id;
        const bool isInLaunch = !launch || (current.index == launch->index && current >= *launch);
        if (!isInLaunch || m_source.lineStartedBy(context, op) != line) {
            return 0;
        }
        if (!thread) {
            return context.active;
        }
        return context.block->index == thread->block
                   ? context.active & laneOfThread(context, numberOf(shape().block, thread->thread))
                   : 0;
    };
    m_timeline.goTo(Moment::Start);
    return m_timeline.seekForward({.beforeInstruction = hasArrived}, Moment::Start);
}

/// At the finding's line, by its thread if that ever comes there.
void Debugger::goToFirstArrival(const Finding &finding)
{
    const std::optional<LineId> line =
        finding.location ? m_source.lineWithCode(finding.location) : std::nullopt;
    std::optional<StopHit> hit;
    if (line && finding.thread) {
        hit = firstArrivalAt(*line, finding.launch, finding.thread);
    }
    if (line && !hit) {
        hit = firstArrivalAt(*line, finding.launch, std::nullopt);
    }
    if (pick(hit)) {
        m_reason = fmt::format("{} comes to {} for the first time.", pickedText(),
                               toText(m_source.locationOf(*line)));
    } else {
        make(moves::Begin());
    }
}

} // namespace warpglass::debug
