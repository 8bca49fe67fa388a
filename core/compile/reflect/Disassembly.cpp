#include "core/compile/reflect/Disassembly.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/nvrtc/Installation.h"
#include "core/platform/ChildProcess.h"
#include "core/platform/FileWriter.h"
#include "core/platform/ScratchFolder.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

Result<std::string> listingOf(const std::vector<std::byte> &cubin)
{
    const auto folder = platform::ScratchFolder::create();
    WARPGLASS_TRY(folder);
    const std::filesystem::path file = folder->path() / "kernels.cubin";
    WARPGLASS_TRY(platform::writeFile(file, {reinterpret_cast<const char *>(cubin.data()), cubin.size()}));

    auto programs = mapped(toolkitRoots(), [](const auto &root) { return (root / "bin/nvdisasm").string(); });
    programs.emplace_back("nvdisasm");
    std::optional<std::string> complaint;
    for (const std::string &program : programs) {
        const auto process = platform::ChildProcess::start({program, "-c", "-gi", file});
        if (!process) {
            continue;
        }
        std::string listing = (*process)->readToEnd();
        if ((*process)->hasSucceeded()) {
            return listing;
        }
        complaint = trimmed(listing + (*process)->lastErrors());
    }
    if (complaint) {
        return fail(ErrorCode::Unsupported, fmt::format("nvdisasm cannot read the cubin: {}.", *complaint),
                    "It has to be at least as new as NVRTC.");
    }
    return fail(ErrorCode::Unsupported, "Showing SASS needs nvdisasm, which was not found.",
                "It comes with the full CUDA toolkit: put it on the PATH.");
}

} // namespace

Disassembly disassemble(const ModuleImage &image)
{
    if (image.cubin.empty()) {
        return {.whyMissing = "There is no SASS, because this NVRTC does not know the GPU's architecture."};
    }
    const auto listing = listingOf(image.cubin);
    return listing ? readDisassembly(*listing, image.sourceName)
                   : Disassembly{.whyMissing = listing.error().message()};
}

Disassembly readDisassembly(std::string_view listing, const std::string &sourceName)
{
    const std::string place = fmt::format("\"{}\", line ", std::filesystem::absolute(sourceName).string());
    Disassembly disassembly;
    int sourceLine = 0;
    bool isPlaced = false; // Inlined code has a comment for each level, and the innermost comes first.
    for (const std::string_view line : linesOf(listing)) {
        const std::string_view code = trimmed(line);
        if (code.starts_with("//## File ")) {
            if (!isPlaced && contains(code, place)) {
                sourceLine = leadingNumber(code.substr(code.find(place) + place.size())).value_or(0);
                isPlaced = true;
            }
            continue;
        }
        const bool isInstruction = code.starts_with("/*");
        isPlaced = isPlaced && !isInstruction;
        sourceLine = code.starts_with(".section") ? 0 : sourceLine;
        disassembly.text.append(line).append("\n");
        disassembly.sourceLines.push_back(isInstruction ? sourceLine : 0);
    }
    return disassembly;
}

} // namespace warpglass::compile
