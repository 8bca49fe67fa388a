#include "core/tools/export/DeviceCode.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace warpglass::tools {
namespace {

class Inliner
{
public:
    explicit Inliner(const std::vector<SourceFile> &files)
        : m_files(files)
    {}

    void append(const SourceFile &file)
    {
        m_skipped.insert(&file);
        for (std::string_view rest = file.text; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            appendLine(line.substr(0, line.find_last_not_of(" \t\r") + 1));
        }
        // A header without a guard is meant to be read each time.
        if (!contains(file.text, "#pragma once") && !contains(file.text, "#if")) {
            m_skipped.erase(&file);
        }
    }

    std::string text;

private:
    void appendLine(std::string_view line)
    {
        const SourceFile *header = headerIncludedBy(trimmed(line));
        if (header && !m_skipped.contains(header)) {
            const std::string name = std::filesystem::path(header->path).filename();
            text += fmt::format("// ---- {} ----\n", name);
            append(*header);
            text += fmt::format("// ---- end of {} ----\n", name);
        }
        // Host code has become blank lines, of which one is enough.
        const bool isSpare = line.empty() && (text.empty() || text.ends_with("\n\n"));
        if (!header && !isSpare && trimmed(line) != "#pragma once") {
            text.append(line).push_back('\n');
        }
    }

    const SourceFile *headerIncludedBy(std::string_view line) const
    {
        constexpr std::string_view directive = "#include \"";
        if (!line.starts_with(directive)) {
            return nullptr;
        }
        line.remove_prefix(directive.size());
        return findBy(m_files, line.substr(0, line.find('"')), &SourceFile::path);
    }

    const std::vector<SourceFile> &m_files;
    std::set<const SourceFile *> m_skipped;
};

} // namespace

std::string deviceCodeOf(const Compilation &compilation)
{
    Inliner inliner(compilation.deviceFiles);
    if (!compilation.deviceFiles.empty()) {
        inliner.append(compilation.deviceFiles.front());
    }
    return inliner.text.ends_with("\n\n") ? inliner.text : inliner.text + '\n';
}

} // namespace warpglass::tools
