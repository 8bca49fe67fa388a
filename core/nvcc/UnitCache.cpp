#include "core/nvcc/UnitCache.h"

#include "core/base/Text.h"
#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <ranges>

namespace warpglass::nvcc {
namespace {

namespace fs = std::filesystem;

/// It has the unit's id, and then a line with the digest and the path of each file.
fs::path manifestFile(const std::string &key)
{
    return program::unitsFolder() / (digestOf(key) + ".manifest");
}

std::string digestOfFile(const std::string &path)
{
    return platform::readFile(path, maxSourceBytes).map(digestOf).value_or("");
}

/// Keeps the entries that were used last, and all that a running program may still need.
void removeOldUnits()
{
    constexpr std::size_t keptEntries = 400;
    const auto recently = fs::file_time_type::clock::now() - std::chrono::hours(24);
    const auto entries = platform::newestFirst(program::unitsFolder());
    for (const auto &[time, path] : entries | std::views::drop(keptEntries)) {
        if (time < recently) {
            platform::removeAll(path);
        }
    }
}

} // namespace

Result<CachedUnit> CachedUnit::create()
{
    removeOldUnits();
    std::random_device random;
    CachedUnit unit{fmt::format("{:08x}{:08x}", random(), random())};
    std::error_code error;
    fs::create_directories(unit.folder(), error);
    if (error) {
        return fail(
            ErrorCode::Unsupported,
            fmt::format("No folder can be made in {}: {}.", program::unitsFolder().string(), error.message()),
            "XDG_CACHE_HOME names another place.");
    }
    return unit;
}

fs::path CachedUnit::folder() const
{
    return program::unitsFolder() / id;
}

std::optional<CachedUnit> findCachedUnit(const std::string &key)
{
    std::ifstream manifest(manifestFile(key));
    CachedUnit unit;
    if (!(manifest >> unit.id) || !platform::pathExists(unit.logFile())) {
        return std::nullopt;
    }
    std::string path;
    for (std::string digest; manifest >> digest && std::getline(manifest.ignore(), path);) {
        if (digestOfFile(path) != digest) {
            return std::nullopt;
        }
        unit.files.push_back(path);
    }
    std::error_code ignored;
    for (const fs::path &used : {manifestFile(key), unit.folder()}) {
        fs::last_write_time(used, fs::file_time_type::clock::now(), ignored);
    }
    return unit;
}

void storeCachedUnit(const std::string &key, const CachedUnit &unit, fs::file_time_type start)
{
    std::string manifest = unit.id + '\n';
    for (const std::string &path : unit.files) {
        const std::string digest = digestOfFile(path);
        std::error_code unreadable;
        if (digest.empty() || fs::last_write_time(path, unreadable) >= start) {
            return;
        }
        manifest += fmt::format("{} {}\n", digest, path);
    }
    // Without its manifest a unit is only compiled again.
    std::ignore = platform::writeFile(manifestFile(key), manifest);
}

Words prerequisitesIn(std::string_view rule)
{
    rule.remove_prefix(std::min(rule.find(": ") + 1, rule.size()));
    Words paths(1);
    for (std::size_t at = 0; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            paths.back() += rule[++at];
        } else if (isSpace(rule[at]) || pair == "\\\n") {
            paths.emplace_back();
        } else {
            paths.back() += rule[at];
        }
    }
    std::erase(paths, "");
    for (std::string &path : paths) {
        path = fs::absolute(path).lexically_normal();
    }
    return paths;
}

std::string makeRule(const std::string &target, const Words &prerequisites)
{
    std::string rule = target + " :";
    for (const std::string &path : prerequisites) {
        rule += ' ';
        for (const char letter : path) {
            rule += letter == ' ' || letter == '#' ? "\\" : "";
            rule.append(letter == '$' ? 2 : 1, letter);
        }
    }
    return rule + '\n';
}

} // namespace warpglass::nvcc
