#include "core/cuda/Faults.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <cstdio>

namespace warpglass::cuda {
namespace {

constexpr std::string_view assertionStart = " Assertion `";
constexpr std::string_view assertionEnd = "` failed.";

/// Older headers lack CUDA_ERROR_TENSOR_MEMORY_LEAK.
constexpr auto tensorMemoryLeak = static_cast<CUresult>(721);

Finding unplacedFault(FindingKind kind, std::string_view what)
{
    return {.kind = kind,
            .message = fmt::format("{} A GPU does not say where: run it on the simulator to see the line and "
                                   "the thread.",
                                   what)};
}

std::uint64_t occurrences(std::string_view text, std::string_view part)
{
    std::uint64_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

/// The driver writes a line for each thread:
/// FILE:LINE: FUNCTION: block: [0,0,0], thread: [1,0,0] Assertion `CONDITION` failed.
Finding failedAssertion(std::string_view report, const ModuleImage &image)
{
    const std::string first(report.substr(0, report.find(assertionEnd)));
    const std::size_t place = first.find(": block: [");
    const std::size_t condition = first.find(assertionStart);
    Index3 block;
    Index3 thread;
    if (place == std::string::npos || condition == std::string::npos
        || std::sscanf(&first[place], ": block: [%u,%u,%u], thread: [%u,%u,%u]", &block.x, &block.y, &block.z,
                       &thread.x, &thread.y, &thread.z)
               != 6) {
        return unplacedFault(FindingKind::Assert, "An assertion failed.");
    }
    Finding finding{.kind = FindingKind::Assert, .thread = ThreadCoordinates{block, thread}};
    for (std::size_t colon = first.find(':'); colon < place && !finding.location;
         colon = first.find(':', colon + 1)) {
        finding.location = image.locationOf(first.substr(0, colon), std::atoi(&first[colon + 1]));
    }
    const std::string_view conditionText = std::string_view(first).substr(condition + assertionStart.size());
    finding.count = occurrences(report, fmt::format("{}{}{}", assertionStart, conditionText, assertionEnd));
    finding.message = fmt::format("Thread {} of block {} failed the assertion `{}`.", toText(thread),
                                  toText(block), conditionText);
    if (finding.count > 1) {
        finding.message += fmt::format(" So did {}.", countText(finding.count - 1, "more thread"));
    }
    return finding;
}

} // namespace

std::optional<Finding> faultOf(CUresult status, std::string_view errorOutput, const ModuleImage &image)
{
    if (status == tensorMemoryLeak) {
        return Finding{.message = "The kernel ended without freeing all of its tensor memory."};
    }
    switch (status) {
    case CUDA_ERROR_ASSERT:
        return failedAssertion(errorOutput, image);
    case CUDA_ERROR_ILLEGAL_ADDRESS:
        return unplacedFault(FindingKind::OutOfBounds,
                             "The kernel used an illegal address, or overran its stack.");
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        return unplacedFault(FindingKind::OutOfBounds,
                             "The kernel gave an instruction an address in the wrong kind of memory, such as "
                             "a local variable to an atomic.");
    case CUDA_ERROR_MISALIGNED_ADDRESS:
        return unplacedFault(FindingKind::Misaligned, "The kernel used a misaligned address.");
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
        return unplacedFault(FindingKind::Fault, "The kernel overran its call stack.");
    case CUDA_ERROR_INVALID_PC:
        return unplacedFault(FindingKind::Fault, "The kernel called an address that holds no function.");
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
        return unplacedFault(FindingKind::Fault, "The kernel ran an illegal instruction.");
    case CUDA_ERROR_LAUNCH_FAILED:
        return unplacedFault(FindingKind::Fault, "The kernel failed. It may have used a bad pointer, gone "
                                                 "past its shared memory or its stack, or trapped.");
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return Finding{.message = "The driver ended the kernel, because this GPU drives a display and allows "
                                  "a kernel only a few seconds."};
    default:
        return std::nullopt;
    }
}

} // namespace warpglass::cuda
