#include "core/runtime/TrackedMemory.h"

#include "core/base/Wording.h"
#include "core/runtime/HostCalls.h"

#include <fmt/format.h>

namespace warpglass::runtime {

std::string TrackedMemory::label() const
{
    if (!variableSymbol.empty()) {
        return block.name;
    }
    return block.name.empty() ? block.title() : "the host's " + block.title();
}

std::string TrackedMemory::placeText(std::uint64_t offset) const
{
    const auto signedOffset = static_cast<std::int64_t>(offset);
    if (elementBytes() == 0 || block.name.empty() || signedOffset < 0) {
        return fmt::format("byte {} of {}", signedOffset, block.title());
    }
    return fmt::format("{}[{}]", block.name, offset / elementBytes());
}

std::string TrackedMemory::description() const
{
    if (!variableSymbol.empty()) {
        return fmt::format("a variable of {} on the device", countText(block.bytes, "byte"));
    }
    std::string text = fmt::format("{} of {}", countText(block.bytes, "byte"), memoryText(block.kind));
    if (block.location) {
        text += fmt::format(", {} at {}", isRegistered ? "registered" : "allocated", toText(block.location));
    }
    if (freedBy != nullptr) {
        text += " and freed by " + freedBy->title();
    }
    return text;
}

std::string TrackedMemory::origin() const
{
    return fmt::format("{} is {}.", block.name.empty() ? "That" : block.title(), description());
}

ApiFailure TrackedMemory::failure(cudaError_t code, std::string_view problem, std::string hint) const
{
    return {code, fmt::format("{} {}", problem, origin()), std::move(hint), Blame::Program, block.name};
}

void TrackedMemory::noteHostWrites()
{
    if (!pages || written.firstGap(0, block.bytes) == block.bytes) {
        return;
    }
    const std::vector<bool> touched = platform::touchedPages(bytes());
    for (std::size_t page = 0; page < touched.size(); ++page) {
        if (touched[page]) {
            written.add(page * platform::pageBytes(), platform::pageBytes());
        }
    }
}

} // namespace warpglass::runtime
