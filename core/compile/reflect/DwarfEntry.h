#pragma once

#include "core/base/Demangle.h"
#include "core/model/Type.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace warpglass::compile {

/// NVIDIA's values of DW_AT_address_class.
enum class AddressClass { Constant = 4, Global = 5, Local = 6, Shared = 8 };

/// One of DWARF's entries.
class DwarfEntry
{
public:
    explicit DwarfEntry(const Dwarf_Die &die)
        : m_die(die)
    {}

    int tag() const { return dwarf_tag(&m_die); }
    bool has(unsigned attribute) const { return dwarf_hasattr(&m_die, attribute) != 0; }
    std::string name() const { return demangled(text(DW_AT_name)); }
    std::string symbol() const { return text(DW_AT_MIPS_linkage_name); }

    AddressClass space() const { return static_cast<AddressClass>(number(DW_AT_address_class)); }

    std::string file() const
    {
        const char *path = dwarf_decl_file(&m_die);
        return path != nullptr ? path : "";
    }

    Dwarf_Word number(unsigned attribute) const
    {
        Dwarf_Attribute found;
        Dwarf_Word value = 0;
        dwarf_formudata(dwarf_attr_integrate(&m_die, attribute, &found), &value);
        return value;
    }

    /// A member's offset is a number, or an expression that adds one.
    std::size_t offset() const
    {
        Dwarf_Attribute found;
        Dwarf_Op *steps = nullptr;
        std::size_t count = 0;
        dwarf_getlocation(dwarf_attr(&m_die, DW_AT_data_member_location, &found), &steps, &count);
        return count == 1 ? steps->number : 0;
    }

    /// The bits of a variable that has a value and no place.
    std::optional<std::int64_t> constant() const
    {
        Dwarf_Attribute found;
        Dwarf_Word value = 0;
        const bool exists = dwarf_formudata(dwarf_attr(&m_die, DW_AT_const_value, &found), &value) == 0;
        return exists ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
    }

    using Range = std::pair<Dwarf_Addr, Dwarf_Addr>;

    /// The code of a function or a scope.
    std::vector<Range> ranges() const
    {
        std::vector<Range> all;
        Dwarf_Addr base = 0;
        Range range;
        for (std::ptrdiff_t next = 0;
             (next = dwarf_ranges(&m_die, next, &base, &range.first, &range.second)) > 0;) {
            all.push_back(range);
        }
        return all;
    }

    struct Location
    {
        std::span<const Dwarf_Op> steps;
        std::optional<Range> range;
    };

    /// The expressions that say where a variable is: one, or one for each stretch of its life.
    std::vector<Location> locations() const
    {
        std::vector<Location> expressions;
        Dwarf_Attribute found;
        Dwarf_Attribute *attribute = dwarf_attr(&m_die, DW_AT_location, &found);
        Dwarf_Addr base = 0;
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        Dwarf_Op *steps = nullptr;
        std::size_t count = 0;
        for (std::ptrdiff_t next = 0;
             (next = dwarf_getlocations(attribute, next, &base, &begin, &end, &steps, &count)) > 0;) {
            const bool isForever = end == static_cast<Dwarf_Addr>(-1);
            expressions.push_back(
                {{steps, count}, isForever ? std::nullopt : std::optional(Range(begin, end))});
        }
        return expressions;
    }

    std::optional<DwarfEntry> type() const
    {
        Dwarf_Attribute found;
        Dwarf_Die die;
        const bool exists =
            dwarf_formref_die(dwarf_attr_integrate(&m_die, DW_AT_type, &found), &die) != nullptr;
        return exists ? std::optional(DwarfEntry(die)) : std::nullopt;
    }

    std::vector<DwarfEntry> children() const
    {
        std::vector<DwarfEntry> entries;
        Dwarf_Die child;
        for (int end = dwarf_child(&m_die, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
            entries.emplace_back(child);
        }
        return entries;
    }

private:
    std::string text(unsigned attribute) const
    {
        Dwarf_Attribute found;
        const char *value = dwarf_formstring(dwarf_attr_integrate(&m_die, attribute, &found));
        return value != nullptr ? value : "";
    }

    mutable Dwarf_Die m_die; ///< libdw caches in it.
};

/// Visits the root entry of each compilation unit of an ELF image, which libelf may write to.
void forEachUnit(std::vector<std::byte> &image, const std::function<void(const DwarfEntry &)> &visit);

/// NVIDIA numbers a register by the letters of its name.
std::string registerNamed(Dwarf_Word number);

/// The type of a variable, a parameter or a member.
Type typeOf(const DwarfEntry &owner);

} // namespace warpglass::compile
