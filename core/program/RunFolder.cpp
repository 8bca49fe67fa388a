#include "core/program/RunFolder.h"

#include "core/base/Containers.h"
#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/platform/Process.h"
#include "core/protocol/Encoding.h"

#include <fmt/format.h>

namespace warpglass::program {

Result<> saveMessage(const std::filesystem::path &file, const protocol::ProgramMessage &message)
{
    const std::vector<std::uint8_t> bytes = protocol::encode(message);
    return platform::writeFile(file, {reinterpret_cast<const char *>(bytes.data()), bytes.size()});
}

Result<protocol::ProgramMessage> loadMessage(const std::filesystem::path &file)
{
    constexpr std::uint64_t mostBytes = 1ULL << 30;
    const auto bytes = platform::readFile(file, mostBytes);
    WARPGLASS_TRY(bytes);
    protocol::ProgramMessage message;
    if (!protocol::decode({reinterpret_cast<const std::uint8_t *>(bytes->data()), bytes->size()}, message)) {
        return fail(ErrorCode::BadFile, file.string() + " is damaged.", "Remove it.");
    }
    if (const auto *error = std::get_if<Error>(&message)) {
        return fail(*error);
    }
    return message;
}

RunFolder RunFolder::ofEnvironment()
{
    return RunFolder(platform::environment(variable));
}

std::filesystem::path RunFolder::newStem() const
{
    return m_path / fmt::format("{:020.0f}-{}", steadyTime() * 1000, platform::processId());
}

std::vector<std::filesystem::path> RunFolder::filesWith(std::string_view extension) const
{
    auto files =
        filtered(platform::pathsIn(m_path), [&](const auto &file) { return file.extension() == extension; });
    std::ranges::sort(files);
    return files;
}

bool RunFolder::isSmallerThan(std::uint64_t bytes) const
{
    constexpr int mostFiles = 5000;
    int files = 0;
    std::uint64_t total = 0;
    std::error_code changed;
    for (std::filesystem::recursive_directory_iterator entry(m_path, changed), end;
         !changed && entry != end && files++ < mostFiles; entry.increment(changed)) {
        std::error_code gone;
        const std::uintmax_t size = entry->is_symlink(gone) ? 0 : entry->file_size(gone);
        total += gone ? 0 : size;
    }
    return files <= mostFiles && total < bytes;
}

void RunFolder::removeAllButPlainFiles() const
{
    std::vector<std::filesystem::path> others;
    std::error_code unreadable;
    for (std::filesystem::recursive_directory_iterator
             entry(m_path, std::filesystem::directory_options::skip_permission_denied, unreadable),
         end;
         !unreadable && entry != end; entry.increment(unreadable)) {
        std::error_code gone;
        if (const auto status = entry->symlink_status(gone);
            !is_regular_file(status) && !is_directory(status)) {
            others.push_back(entry->path());
        }
    }
    for (const std::filesystem::path &path : others) {
        std::filesystem::remove(path, unreadable);
    }
}

std::filesystem::path unitsFolder()
{
    return platform::userCacheFolder() / "units";
}

std::filesystem::path unitFile(const std::string &unitId)
{
    return unitsFolder() / unitId / "unit";
}

double steadyTime()
{
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

} // namespace warpglass::program
