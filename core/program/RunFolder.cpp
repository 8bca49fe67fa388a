#include "core/program/RunFolder.h"

#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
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
    std::vector<std::filesystem::path> files;
    std::error_code unreadable;
    for (const std::filesystem::path &file : std::filesystem::directory_iterator(m_path, unreadable)) {
        if (file.extension() == extension) {
            files.push_back(file);
        }
    }
    std::ranges::sort(files);
    return files;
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
