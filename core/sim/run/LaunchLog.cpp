#include "core/sim/run/LaunchLog.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/model/Device.h"
#include "core/sim/Limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

} // namespace

void LaunchLog::print(std::uint64_t section, std::string_view text)
{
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

void LaunchLog::record(Fault fault, const FaultingThreads &faulting)
{
    Entry &entry = m_faults[{fault.kind, faulting.line, fault.buffer}];
    const std::uint64_t count = entry.faulting.count + faulting.count;
    if (entry.faulting.count == 0 || faulting.rank < entry.faulting.rank) {
        if (fault.findHint) {
            fault.hint = std::exchange(fault.findHint, {})();
        }
        entry = {std::move(fault), faulting};
    }
    entry.faulting.count = count;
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
    FaultingThreads &first = m_overflow->faulting;
    const std::uint64_t count = first.count + overflow.faulting.count;
    if (overflow.faulting.count != 0 && overflow.faulting.rank < first.rank) {
        first = overflow.faulting;
    }
    first.count = count;
    m_overflow->neededBytes = std::max(m_overflow->neededBytes, overflow.neededBytes);
}

void LaunchLog::writeTo(LaunchOutcome &outcome, bool endedEarly) const
{
    outcome.output.reserve(m_outputBytes);
    for (const auto &[section, text] : m_output) {
        outcome.output += text;
    }
    outcome.outputCut = m_cutSection || m_cutCall;

    std::vector<const Entry *> entries;
    entries.reserve(m_faults.size());
    for (const auto &[key, entry] : m_faults) {
        entries.push_back(&entry);
    }
    Entry overflow;
    if (m_overflow) {
        overflow = {faultOf(*m_overflow, endedEarly), m_overflow->faulting};
        entries.push_back(&overflow);
    }
    std::ranges::sort(entries, {}, [](const Entry *entry) { return entry->faulting.rank; });
    for (const Entry *entry : entries) {
        const auto &[fault, faulting] = *entry;
        std::string message = fmt::format("Thread {} of block {} {}", toText(faulting.thread),
                                          toText(faulting.block), fault.action);
        if (faulting.count > 1) {
            message += fmt::format(" {}{} did the same.", endedEarly ? "At least " : "",
                                   countText(faulting.count - 1, "more thread"));
        }
        if (!fault.hint.empty()) {
            message += ' ' + fault.hint;
        }
        outcome.findings.push_back({.kind = fault.kind,
                                    .line = faulting.line != 0 ? std::optional(faulting.line) : std::nullopt,
                                    .block = faulting.block,
                                    .thread = faulting.thread,
                                    .buffer = fault.buffer,
                                    .index = fault.index,
                                    .count = faulting.count,
                                    .message = std::move(message)});
    }
    outcome.findings.insert(outcome.findings.end(), m_findings.begin(), m_findings.end());
}

} // namespace warpglass::sim
