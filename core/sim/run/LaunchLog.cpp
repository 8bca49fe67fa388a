#include "core/sim/run/LaunchLog.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/model/Device.h"
#include "core/sim/Limits.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::sim {
namespace {

Fault faultOf(const StackOverflow &overflow, bool endedEarly)
{
    const std::string action = fmt::format("would overflow a GPU's stack of {}: the calls take {}{}.",
                                           countText(overflow.availableBytes, "byte"),
                                           endedEarly ? "at least " : "", groupedText(overflow.neededBytes));
    const std::uint64_t enough = roundUpTo(overflow.neededBytes, defaultStackBytes);
    if (endedEarly) {
        return {.action = action,
                .hint = "Does the recursion ever end? If so, use a loop, or raise the limit with --stack."};
    }
    if (enough > mostStackBytes) {
        return {.action = action, .hint = "No GPU has that much: use a loop, or smaller local arrays."};
    }
    return {.action = action,
            .hint = fmt::format(
                "Raise the limit with --stack {0} or in the compile options, and in a host program "
                "with `cudaDeviceSetLimit(cudaLimitStackSize, {0})`.",
                enough)};
}

void addFault(FindingTable &table, const LaunchState &launch, const Fault &fault,
              const FaultingThreads &faulting)
{
    const FindingKey key{.kind = fault.kind, .line = faulting.line, .buffer = fault.buffer};
    const auto describe = [&] {
        return FindingDetails{faulting.first, fault.action, fault.findHint ? fault.findHint() : fault.hint,
                              fault.index};
    };
    if (const auto index = table.add(launch, key, {.thread = faulting.first}, describe)) {
        table.entries[*index].threads += faulting.count;
    }
}

} // namespace

void LaunchLog::print(std::uint64_t section, std::string_view text, bool isCut)
{
    m_cutCall |= isCut;
    if (text.empty() || (m_cutSection && section >= *m_cutSection)) {
        return;
    }
    m_output[section] += text;
    m_outputBytes += text.size();
    while (m_outputBytes > limits::outputBytes || m_output.size() > limits::printingBlocks) {
        auto &[lastSection, last] = *m_output.rbegin();
        const std::size_t dropped = m_output.size() > limits::printingBlocks
                                        ? last.size()
                                        : std::min(last.size(), m_outputBytes - limits::outputBytes);
        last.resize(last.size() - dropped);
        m_outputBytes -= dropped;
        m_cutSection = lastSection;
        if (last.empty()) {
            m_output.erase(*m_cutSection);
        }
    }
}

void LaunchLog::record(const LaunchState &launch, const Fault &fault, const FaultingThreads &faulting)
{
    addFault(m_faults, launch, fault, faulting);
}

void LaunchLog::record(Finding finding)
{
    m_findings.push_back(std::move(finding));
}

void LaunchLog::record(const StackOverflow &overflow)
{
    if (!m_overflow) {
        m_overflow = overflow;
        return;
    }
    FaultingThreads &known = m_overflow->faulting;
    const std::uint64_t count = known.count + overflow.faulting.count;
    if (overflow.faulting.count != 0 && overflow.faulting.first < known.first) {
        known = overflow.faulting;
    }
    known.count = count;
    m_overflow->neededBytes = std::max(m_overflow->neededBytes, overflow.neededBytes);
}

LaunchOutcome LaunchLog::outcome(const LaunchState &launch) const
{
    LaunchOutcome outcome;
    outcome.output.reserve(m_outputBytes);
    for (const auto &[section, text] : m_output) {
        outcome.output += text;
    }
    outcome.outputCut = m_cutSection || m_cutCall;

    std::vector<FindingTable::Entry> faults = m_faults.entries;
    if (m_overflow) {
        FindingTable apart;
        addFault(apart, launch, faultOf(*m_overflow, launch.hasEnded()), m_overflow->faulting);
        faults.push_back(std::move(apart.entries.front()));
    }
    std::ranges::stable_sort(faults, {}, [](const FindingTable::Entry &entry) { return entry.rank->thread; });
    for (const FindingTable::Entry &entry : faults) {
        outcome.findings.push_back(entry.folded(launch.hasEnded()));
    }
    outcome.findings.insert(outcome.findings.end(), m_findings.begin(), m_findings.end());
    return outcome;
}

} // namespace warpglass::sim
