#include "core/platform/Files.h"

#include "core/base/Containers.h"

namespace fs = std::filesystem;

namespace warpglass::platform {

bool pathExists(const fs::path &path)
{
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool isRegularFile(const fs::path &path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool isFolder(const fs::path &path)
{
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<fs::path> pathsIn(const fs::path &folder)
{
    std::vector<fs::path> paths;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        paths.push_back(entry->path());
    }
    return paths;
}

std::vector<std::pair<fs::file_time_type, fs::path>> newestFirst(const fs::path &folder)
{
    std::error_code ignored;
    auto entries = mapped(pathsIn(folder), [&](const fs::path &path) {
        return std::pair(fs::last_write_time(path, ignored), path);
    });
    std::ranges::sort(entries, std::greater());
    return entries;
}

void makeFolder(const fs::path &folder)
{
    std::error_code ignored;
    fs::create_directories(folder, ignored);
}

void removeAll(const fs::path &path)
{
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

} // namespace warpglass::platform
