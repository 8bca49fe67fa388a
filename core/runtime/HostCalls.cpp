#include "core/runtime/HostCalls.h"

#include "core/platform/FileReader.h"

namespace warpglass::runtime {

std::string HostCall::title() const
{
    const std::string what = kernel.empty() ? function : "the launch of " + kernel;
    return location ? what + " at " + toText(location) : what;
}

const HostCall &HostCalls::current(const char *function, const std::string *kernel)
{
    const std::uint64_t instruction = usersInstruction();
    const auto [entry, isNew] = m_calls.try_emplace({instruction, function, kernel});
    HostCall &call = entry->second;
    if (isNew) {
        call = {function, kernel != nullptr ? *kernel : "", locationOf(instruction)};
        call.text = textOf(call);
    }
    return call;
}

std::uint64_t HostCalls::usersInstruction()
{
    std::uint64_t found = 0;
    platform::walkStack([this, &found](const platform::StackFrame &frame) {
        if (locationOf(frame.instruction) && !m_skippedFunctions.contains(frame.function)) {
            found = frame.instruction;
        }
        return found == 0;
    });
    return found;
}

const SourceLocation &HostCalls::locationOf(std::uint64_t instruction)
{
    const auto [entry, isNew] = m_locations.try_emplace(instruction);
    if (isNew) {
        entry->second = m_lines.locationOf(platform::codeAddressOf(instruction));
    }
    return entry->second;
}

/// Several calls in one line are taken to run from left to right.
CallText HostCalls::textOf(HostCall &call)
{
    const auto [source, isNew] = m_sources.try_emplace(call.location.header);
    if (isNew) {
        source->second = platform::readFile(call.location.file(m_mainSource), maxSourceBytes).value_or("");
    }
    std::string name = call.kernel.empty() ? call.function : ">>>";
    std::vector<CallText> texts = callsAtLine(source->second, call.location.line, name);
    if (texts.empty() && name == "cudaHostAlloc") { // The header's template for cudaMallocHost() calls that.
        name = "cudaMallocHost";
        texts = callsAtLine(source->second, call.location.line, name);
        call.function = texts.empty() ? call.function : name;
    }
    return texts.empty() ? CallText() : texts[m_callsInLines[{call.location, name}]++ % texts.size()];
}

} // namespace warpglass::runtime
