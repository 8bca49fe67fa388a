#include "core/experiment/program/ForeignCode.h"

#include "core/platform/FileWriter.h"
#include "core/platform/Host.h"

namespace warpglass::experiment {

std::filesystem::path packsFolder()
{
    return platform::userDataFolder() / "packs";
}

std::filesystem::path openedSubmissionsFolder()
{
    return platform::userCacheFolder() / "submissions";
}

std::filesystem::path lessonWorkFolder()
{
    return platform::userDataFolder() / "work";
}

std::filesystem::path foreignOriginOf(const std::filesystem::path &source)
{
    for (const std::filesystem::path &folder :
         {packsFolder(), openedSubmissionsFolder(), lessonWorkFolder()}) {
        if (std::error_code ignored; platform::liesWithin(source, folder)) {
            const std::filesystem::path origin =
                folder / *std::filesystem::relative(source, folder, ignored).begin();
            return origin != lessonWorkFolder() / "built-in" ? origin : "";
        }
    }
    return {};
}

} // namespace warpglass::experiment
