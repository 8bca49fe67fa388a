#include "ui/document/OpenedLaunches.h"

#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"

#include <QDateTime>

namespace warpglass::ui {
namespace {

/// A folder that has this in it is nobody's work. Taking it away needs no room on the disk.
constexpr const char *transientMark = ".transient";

std::filesystem::path launchesFolder()
{
    return platform::userDataFolder() / "launches";
}

} // namespace

std::filesystem::path newLaunchFolder()
{
    namespace fs = std::filesystem;
    const auto lastWeek = fs::file_time_type::clock::now() - std::chrono::weeks(1);
    for (const fs::path &old : platform::pathsIn(launchesFolder())) {
        if (std::error_code kept; fs::last_write_time(old / transientMark, kept) < lastWeek && !kept) {
            platform::removeAll(old);
        }
    }
    fs::path folder =
        launchesFolder() / QDateTime::currentDateTime().toString("yyyyMMdd-hhmmss-zzz").toStdString();
    platform::makeFolder(folder / transientMark);
    return folder;
}

void keepLaunchFolder(const std::filesystem::path &folder)
{
    if (std::error_code gone; !folder.empty() && platform::isSameFile(folder / "..", launchesFolder())) {
        std::filesystem::remove(folder / transientMark, gone);
    }
}

} // namespace warpglass::ui
