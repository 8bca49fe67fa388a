#include "core/sim/run/Journal.h"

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
    const std::string deed = fmt::format("would overflow a GPU's stack of {}: the calls take {}{}.",
                                         countText(overflow.availableBytes, "byte"),
                                         endedEarly ? "at least " : "", groupedText(overflow.neededBytes));
    const std::uint64_t enough = roundUpTo(overflow.neededBytes, defaultStackBytes);
    if (endedEarly) {
        return {.deed = deed,
                .hint = "Does the recursion ever end? If so, use a loop, or raise the limit with --stack."};
    }
    if (enough > mostStackBytes) {
        return {.deed = deed, .hint = "No GPU has that much: use a loop, or smaller local arrays."};
    }
    return {.deed = deed,
            .hint = fmt::format(
                "Raise the limit with --stack {0} or in the compile options, and in a host program "
                "with `cudaDeviceSetLimit(cudaLimitStackSize, {0})`.",
                enough)};
}

} // namespace

void Journal::print(std::uint64_t section, std::string_view text)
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

void Journal::record(Fault fault, const Culprits &culprits)
{
    Entry &entry = m_faults[{fault.kind, culprits.line, fault.buffer}];
    const std::uint64_t count = entry.culprits.count + culprits.count;
    if (entry.culprits.count == 0 || culprits.rank < entry.culprits.rank) {
        if (fault.findHint) {
            fault.hint = std::exchange(fault.findHint, {})();
        }
        entry = {std::move(fault), culprits};
    }
    entry.culprits.count = count;
}

void Journal::record(Finding finding)
{
    m_findings.push_back(std::move(finding));
}

void Journal::record(const StackOverflow &overflow)
{
    if (!m_overflow) {
        m_overflow = overflow;
        return;
    }
    Culprits &first = m_overflow->culprits;
    const std::uint64_t count = first.count + overflow.culprits.count;
    if (overflow.culprits.count != 0 && overflow.culprits.rank < first.rank) {
        first = overflow.culprits;
    }
    first.count = count;
    m_overflow->neededBytes = std::max(m_overflow->neededBytes, overflow.neededBytes);
}

void Journal::writeTo(LaunchOutcome &outcome, bool endedEarly) const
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
        overflow = {faultOf(*m_overflow, endedEarly), m_overflow->culprits};
        entries.push_back(&overflow);
    }
    std::ranges::sort(entries, {}, [](const Entry *entry) { return entry->culprits.rank; });
    for (const Entry *entry : entries) {
        const auto &[fault, culprits] = *entry;
        std::string message = fmt::format("Thread {} of block {} {}", toText(culprits.thread),
                                          toText(culprits.block), fault.deed);
        if (culprits.count > 1) {
            message += fmt::format(" {}{} did the same.", endedEarly ? "At least " : "",
                                   countText(culprits.count - 1, "more thread"));
        }
        if (!fault.hint.empty()) {
            message += ' ' + fault.hint;
        }
        outcome.findings.push_back({.kind = fault.kind,
                                    .line = culprits.line != 0 ? std::optional(culprits.line) : std::nullopt,
                                    .block = culprits.block,
                                    .thread = culprits.thread,
                                    .buffer = fault.buffer,
                                    .index = fault.index,
                                    .count = culprits.count,
                                    .message = std::move(message)});
    }
    outcome.findings.insert(outcome.findings.end(), m_findings.begin(), m_findings.end());
}

} // namespace warpglass::sim
