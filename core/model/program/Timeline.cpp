#include "core/model/program/Timeline.h"

#include <fmt/format.h>

#include <array>

namespace warpglass {

std::string_view memoryText(MemoryKind kind)
{
    constexpr std::array<std::string_view, 5> texts{"host memory", "pinned host memory", "managed memory",
                                                    "device memory", "a variable on the device"};
    return texts.at(static_cast<std::size_t>(kind));
}

std::string MemoryBlock::title() const
{
    if (!name.empty()) {
        return '`' + name + '`';
    }
    return location ? "the memory from " + toText(location) : std::string(memoryText(kind));
}

std::string_view kindWord(CallKind kind)
{
    constexpr std::array<std::string_view, 10> words{"allocate", "free", "copy",  "set",      "launch",
                                                     "library",  "wait", "event", "callback", "range"};
    return words.at(static_cast<std::size_t>(kind));
}

std::string ProgramCall::title() const
{
    if (launch) {
        return fmt::format("{}<<<{}, {}>>>", subject, toText(launch->shape.grid),
                           toText(launch->shape.block));
    }
    if (kind == CallKind::Range) {
        return subject;
    }
    return subject.empty() ? function : function + ' ' + subject;
}

bool Timeline::isConsistent() const
{
    const auto isKnown = [this](const MemorySpan &span) {
        return static_cast<std::size_t>(span.block) < blocks.size();
    };
    const auto isSound = [&](const ProgramCall &call) {
        return call.kind <= CallKind::Range && (!call.stream || *call.stream < streams.size())
               && std::ranges::all_of(call.reads, isKnown) && std::ranges::all_of(call.writes, isKnown);
    };
    return std::ranges::all_of(calls, isSound) && std::ranges::all_of(blocks, [](const MemoryBlock &one) {
               return one.kind <= MemoryKind::Variable;
           });
}

void Timeline::append(Timeline later, std::uint32_t launchesBefore, double startTime)
{
    for (ProgramCall &call : later.calls) {
        call.begin += startTime;
        call.end += startTime;
        if (call.stream) {
            *call.stream += streams.size();
        }
        if (call.launch) {
            call.launch->number += launchesBefore;
        }
        for (std::vector<MemorySpan> *spans : {&call.reads, &call.writes}) {
            for (MemorySpan &span : *spans) {
                span.block = static_cast<MemoryBlockId>(static_cast<std::size_t>(span.block) + blocks.size());
            }
        }
        if (calls.size() < mostCalls) {
            calls.push_back(std::move(call));
        }
    }
    streams.insert(streams.end(), later.streams.begin(), later.streams.end());
    blocks.insert(blocks.end(), later.blocks.begin(), later.blocks.end());
    callCount += later.callCount;
}

} // namespace warpglass
