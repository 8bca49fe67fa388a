#include "core/platform/program/LibrarySymbols.h"

#include "core/platform/Descriptor.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <gelf.h>

namespace warpglass::platform {

std::set<std::string> exportedFunctions(const std::filesystem::path &library)
{
    elf_version(EV_CURRENT);
    const Descriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC));
    const std::unique_ptr<Elf, int (*)(Elf *)> elf(elf_begin(file.number(), ELF_C_READ_MMAP, nullptr),
                                                   elf_end);
    std::set<std::string> names;
    for (Elf_Scn *section = elf_nextscn(elf.get(), nullptr); section != nullptr;
         section = elf_nextscn(elf.get(), section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) {
            continue;
        }
        GElf_Sym symbol;
        for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol) != nullptr; ++index) {
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF) {
                names.emplace(elf_strptr(elf.get(), header.sh_link, symbol.st_name));
            }
        }
    }
    return names;
}

std::string forwardingFunctionSource(const std::string &name, const std::string &target)
{
#if defined(__x86_64__)
    // There are thousands, which the assembler makes twenty times as fast as the compiler does.
    return fmt::format(
        R"(__asm__(".text; .weak {0}; .type {0}, @function; {0}: lea 1f(%rip), %rdi; jmp {1}@PLT; 1: .asciz \"{0}\"");)"
        "\n",
        name, target);
#else
    return fmt::format("__attribute__((weak)) void {0}(void) {{ {1}(\"{0}\"); }}\n", name, target);
#endif
}

} // namespace warpglass::platform
