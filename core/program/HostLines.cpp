#include "core/program/HostLines.h"

#include "core/program/RunFolder.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace warpglass::program {
namespace {

SourceLocation locationIn(Dwarf_Die &unit, const char *file, Dwarf_Word line)
{
    if (file == nullptr) {
        return {};
    }
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    const std::filesystem::path path = std::filesystem::path(folder != nullptr ? folder : "") / file;
    return {static_cast<int>(line), path.lexically_normal()};
}

Dwarf_Word numberOf(Dwarf_Die &entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
    return number;
}

/// Appends the calls by which the code at an address was inlined, outermost first.
void addInlinedCalls(Dwarf_Die &unit, Dwarf_Die &scope, Dwarf_Addr address,
                     std::vector<SourceLocation> &calls)
{
    Dwarf_Files *files = nullptr;
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
        const char *file = dwarf_filesrc(files, numberOf(scope, DW_AT_call_file), nullptr, nullptr);
        calls.push_back(locationIn(unit, file, numberOf(scope, DW_AT_call_line)));
    }
    Dwarf_Die child;
    for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) == 1) {
            addInlinedCalls(unit, child, address, calls);
            return;
        }
    }
}

/// Files of debug information that lie elsewhere belong to the system's libraries, and may be fetched from
/// the network.
int findNoSeparateFile(Dwfl_Module * /*module*/, void ** /*data*/, const char * /*name*/, Dwarf_Addr /*base*/,
                       const char * /*file*/, const char * /*link*/, GElf_Word /*checksum*/,
                       char ** /*found*/)
{
    return -1;
}

constexpr Dwfl_Callbacks dwflCallbacks{.find_debuginfo = findNoSeparateFile};

bool isInToolkit(std::string_view path, const protocol::ToolkitSetup &toolkit)
{
    return std::ranges::any_of(std::array{"include/", "targets/", "bin/"}, [&](const char *folder) {
        return path.starts_with(toolkit.root + '/' + folder);
    });
}

} // namespace

bool isUsersFile(std::string_view path, const protocol::ToolkitSetup &toolkit)
{
    if (path.empty() || path.ends_with(".stub.c") || path.starts_with(unitsFolder().string())
        || platform::isSystemSource(path) || isInToolkit(path, toolkit)) {
        return false;
    }
    // Makefiles reach the toolkit through links, such as /usr/local/cuda.
    std::error_code missing;
    return !isInToolkit(std::filesystem::canonical(path, missing).string(), toolkit);
}

class HostLines::DebugFile
{
public:
    explicit DebugFile(const std::string &path)
        : m_module(dwfl_report_elf(m_session.get(), "", path.c_str(), -1, 0, true))
    {
        dwfl_report_end(m_session.get(), nullptr, nullptr);
    }

    template <class Filter>
    SourceLocation innermostLocation(Dwarf_Addr address, const Filter &isWanted) const
    {
        Dwarf_Addr bias = 0;
        Dwarf_Die *unit = dwfl_module_addrdie(m_module, address, &bias);
        Dwarf_Line *row = unit != nullptr ? dwarf_getsrc_die(unit, address - bias) : nullptr;
        int line = 0;
        if (dwarf_lineno(row, &line) != 0) {
            return {};
        }
        if (SourceLocation own = locationIn(*unit, dwarf_linesrc(row, nullptr, nullptr), line);
            isWanted(own)) {
            return own;
        }
        std::vector<SourceLocation> calls;
        addInlinedCalls(*unit, *unit, address - bias, calls);
        const auto found = std::find_if(calls.rbegin(), calls.rend(), isWanted);
        return found != calls.rend() ? *found : SourceLocation();
    }

private:
    std::unique_ptr<Dwfl, void (*)(Dwfl *)> m_session{dwfl_begin(&dwflCallbacks), dwfl_end};
    Dwfl_Module *m_module;
};

HostLines::HostLines(const protocol::RunSettings &settings)
    : m_toolkit(settings.toolkit)
    , m_mainSource(settings.mainSource)
{}

HostLines::~HostLines() = default;

SourceLocation HostLines::locationOf(const platform::CodeAddress &address)
{
    // A build of Warpglass's own libraries may have lines too.
    if (address.file.empty() || address.file.starts_with(m_toolkit.standIns)
        || fileNameOf(address.file) == runtimeLibraryName) {
        return {};
    }
    std::unique_ptr<DebugFile> &file = m_files[address.file];
    if (!file) {
        file = std::make_unique<DebugFile>(address.file);
    }
    const auto isUsers = [this](const SourceLocation &location) {
        return isUsersFile(location.header, m_toolkit);
    };
    const SourceLocation found = file->innermostLocation(address.offset, isUsers);
    return found.header == m_mainSource ? SourceLocation{found.line} : found;
}

} // namespace warpglass::program
