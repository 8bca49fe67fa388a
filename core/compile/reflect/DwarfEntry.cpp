#include "core/compile/reflect/DwarfEntry.h"

#include <memory>

namespace warpglass::compile {

void forEachUnit(std::vector<std::byte> &image, const std::function<void(const DwarfEntry &)> &visit)
{
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf *)> elf(
        elf_memory(reinterpret_cast<char *>(image.data()), image.size()), elf_end);
    const std::unique_ptr<Dwarf, int (*)(Dwarf *)> dwarf(
        elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
    Dwarf_CU *unit = nullptr;
    Dwarf_Die root;
    while (dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
        visit(DwarfEntry(root));
    }
}

std::string registerNamed(Dwarf_Word number)
{
    std::string name;
    for (; number != 0; number >>= 8) {
        name.insert(name.begin(), static_cast<char>(number));
    }
    return name;
}

} // namespace warpglass::compile
