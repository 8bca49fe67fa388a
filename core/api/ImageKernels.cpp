#include "core/api/ImageKernels.h"

#include "core/compile/reflect/Names.h"
#include "core/compile/reflect/PtxSummary.h"

#include <gelf.h>

#include <algorithm>

namespace warpglass::core {
namespace {

/// Marks a kernel, as against a device function, in a symbol's `st_other`.
constexpr unsigned char entryFlag = 0x10;

std::vector<KernelInfo> kernelsInSection(Elf *elf, Elf_Scn *section)
{
    std::vector<KernelInfo> kernels;
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) {
        return kernels;
    }
    Elf_Data *symbols = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = 0; gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC
            && (symbol.st_other & entryFlag) != 0) {
            kernels.push_back({.symbol = name});
        }
    }
    return kernels;
}

std::vector<KernelInfo> kernelsInCubin(std::vector<std::byte> cubin)
{
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf *)> elf(
        elf_memory(reinterpret_cast<char *>(cubin.data()), cubin.size()), elf_end);
    std::vector<KernelInfo> kernels;
    for (Elf_Scn *section = elf_nextscn(elf.get(), nullptr); section != nullptr;
         section = elf_nextscn(elf.get(), section)) {
        std::ranges::move(kernelsInSection(elf.get(), section), std::back_inserter(kernels));
    }
    return kernels;
}

} // namespace

Result<std::vector<KernelInfo>> kernelsIn(const ModuleImage &image)
{
    std::vector<KernelInfo> kernels =
        image.cubin.empty() ? compile::summarizePtx(image.ptx, {}).kernels : kernelsInCubin(image.cubin);
    if (kernels.empty()) {
        return fail(ErrorCode::BadFile, "The code holds no kernel.", "Is it whole, and PTX or a cubin?");
    }
    compile::nameKernels(kernels);
    return kernels;
}

} // namespace warpglass::core
