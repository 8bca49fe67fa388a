#include "core/worker/CompileCache.h"

#include "core/base/Text.h"
#include "core/compile/Text.h"
#include "core/compile/nvrtc/Installation.h"
#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/protocol/Encoding.h"

#include <fmt/format.h>

#include <set>

namespace warpglass::worker {
namespace {

namespace fs = std::filesystem;

std::string textOf(const std::vector<std::uint8_t> &bytes)
{
    return {bytes.begin(), bytes.end()};
}

/// It changes when the file or the folder is replaced.
std::string identityOf(const fs::path &path)
{
    std::error_code missing;
    const auto time = fs::last_write_time(path, missing).time_since_epoch().count();
    return fmt::format("{} {} {}\n", path.string(), time, fs::file_size(path, missing));
}

/// The names in all `#include` lines, whatever condition they stand under. Empty if a macro gives one, or if
/// the text asks for the time or for whether a file exists.
std::optional<std::vector<std::string>> includesIn(std::string_view text)
{
    for (const std::string_view word : {"__has_include", "__TIME", "__DATE__"}) {
        if (contains(text, word)) {
            return std::nullopt;
        }
    }
    constexpr std::string_view directive = "include";
    std::vector<std::string> names;
    for (const std::string_view line : compile::linesOf(text)) {
        const std::size_t at = line.find(directive);
        if (at == std::string_view::npos || !trimmed(line.substr(0, at)).ends_with('#')) {
            continue;
        }
        const std::string_view rest = trimmed(line.substr(at + directive.size()));
        const std::size_t end = rest.find_first_of("\">", 1);
        if (end == std::string_view::npos || (rest.front() != '"' && rest.front() != '<')) {
            return std::nullopt;
        }
        names.emplace_back(rest.substr(1, end - 1));
    }
    return names;
}

/// Follows includes to every place where NVRTC might look. A header that comes to hide another so changes the
/// key too.
class HeaderScan
{
public:
    HeaderScan(const CompileRequest &request, std::vector<fs::path> toolkitFolders)
        : m_toolkitFolders(std::move(toolkitFolders))
        , m_userFolders(request.options.includePaths.begin(), request.options.includePaths.end())
        , m_pending(request.unsavedHeaders)
    {
        m_userFolders.push_back(fs::absolute(request.source.path).parent_path());
        m_pending.push_back(request.source);
    }

    bool addTo(std::string &key)
    {
        constexpr std::size_t mostKeyBytes = 4 << 20;
        while (!m_pending.empty() && key.size() <= mostKeyBytes) {
            const SourceFile file = std::move(m_pending.back());
            m_pending.pop_back();
            const auto names = includesIn(file.text);
            if (!names) {
                return false;
            }
            for (const std::string &name : *names) {
                addPlacesOf(name, fs::absolute(file.path).parent_path(), key);
            }
        }
        return m_pending.empty();
    }

private:
    void addPlacesOf(const std::string &name, const fs::path &ownFolder, std::string &key)
    {
        for (const fs::path &folder : m_toolkitFolders) {
            key += isNew(folder / name) ? identityOf(folder / name) : "";
        }
        addHeader(ownFolder / name, key);
        for (const fs::path &folder : m_userFolders) {
            addHeader(folder / name, key);
        }
    }

    bool isNew(const fs::path &path)
    {
        std::error_code missing;
        return fs::is_regular_file(path, missing) && m_seen.insert(fs::canonical(path, missing)).second;
    }

    void addHeader(const fs::path &path, std::string &key)
    {
        if (isNew(path)) {
            SourceFile header{path, platform::readFile(path, maxSourceBytes).value_or("")};
            key += fmt::format("{} {} {}\n", fs::absolute(path).string(), header.text.size(),
                               digestOf(header.text));
            m_pending.push_back(std::move(header));
        }
    }

    std::vector<fs::path> m_toolkitFolders;
    std::vector<fs::path> m_userFolders;
    std::vector<SourceFile> m_pending;
    std::set<fs::path> m_seen;
};

} // namespace

std::optional<std::string> CompileCache::keyOf(const CompileRequest &request)
{
    const auto installations = compile::findInstallations();
    if (!installations || request.disassemble) {
        return std::nullopt;
    }
    std::string key =
        textOf(protocol::encode(protocol::Request(request))) + identityOf(platform::executablePath());
    key += fs::absolute(request.source.path).string() + '\n';
    std::vector<fs::path> toolkitFolders;
    for (const compile::Installation &installation : *installations) {
        key += identityOf(installation.library);
        for (const fs::path &folder : installation.includeFolders) {
            key += identityOf(folder);
            toolkitFolders.push_back(folder);
        }
    }
    return HeaderScan(request, std::move(toolkitFolders)).addTo(key) ? std::optional(std::move(key))
                                                                     : std::nullopt;
}

fs::path CompileCache::fileOf(const std::string &key) const
{
    return m_folder / digestOf(key);
}

/// A file is the key, the digest of the rest, and the compilation as a worker sends it.
std::optional<Compilation> CompileCache::find(const std::string &key) const
{
    const std::string entry = platform::readFile(fileOf(key), m_mostBytes).value_or("");
    const std::size_t start = key.size() + digestOf("").size();
    if (entry.size() < start || !entry.starts_with(key + digestOf(std::string_view(entry).substr(start)))) {
        return std::nullopt;
    }
    protocol::Reply reply;
    const std::span bytes(reinterpret_cast<const std::uint8_t *>(entry.data()), entry.size());
    if (!protocol::decode(bytes.subspan(start), reply) || !std::holds_alternative<Compilation>(reply)) {
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(fileOf(key), fs::file_time_type::clock::now(), ignored);
    return std::get<Compilation>(std::move(reply));
}

void CompileCache::store(const std::string &key, const Compilation &compilation) const
{
    const std::string body = textOf(protocol::encode(protocol::Reply(compilation)));
    std::error_code error;
    fs::create_directories(m_folder, error);
    fs::permissions(m_folder, fs::perms::owner_all, error); // It holds the user's sources.
    if (!error && key.size() + body.size() <= m_mostBytes / 2
        && platform::writeFile(fileOf(key), key + digestOf(body) + body)) {
        trim();
    }
}

void CompileCache::trim() const
{
    std::uint64_t bytes = 0;
    for (const auto &[time, path] : platform::newestFirst(m_folder)) {
        std::error_code isGone;
        const std::uint64_t size = fs::file_size(path, isGone);
        bytes += isGone ? 0 : size;
        if (bytes > m_mostBytes) {
            platform::removeAll(path);
        }
    }
}

} // namespace warpglass::worker
