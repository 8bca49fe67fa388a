#pragma once

#include "core/protocol/ProgramMessages.h"

#include <filesystem>

/// What the three parties to a whole program's run share: Warpglass, its wrapper for nvcc, and its runtime in
/// the program.
namespace warpglass::program {

Result<> saveMessage(const std::filesystem::path &file, const protocol::ProgramMessage &message);

/// An Error in the file is returned as the failure.
Result<protocol::ProgramMessage> loadMessage(const std::filesystem::path &file);

template <class Message>
Result<Message> load(const std::filesystem::path &file)
{
    Result<protocol::ProgramMessage> message = loadMessage(file);
    WARPGLASS_TRY(message);
    auto *wanted = std::get_if<Message>(&*message);
    return wanted != nullptr ? Result<Message>(std::move(*wanted))
                             : fail(ErrorCode::BadFile, file.string() + " is damaged.", "Remove it.");
}

/// The files of one run. Each process that takes part finds the folder in its environment, and writes files
/// of its own there.
class RunFolder
{
public:
    static constexpr const char *variable = "WARPGLASS_RUN";

    explicit RunFolder(std::filesystem::path path)
        : m_path(std::move(path))
    {}

    /// Its path is empty outside a run.
    static RunFolder ofEnvironment();

    const std::filesystem::path &path() const { return m_path; }
    std::filesystem::path settingsFile() const { return m_path / "settings"; }

    /// A name for this process's files, to which it adds an extension. Later names sort after earlier ones.
    std::filesystem::path newStem() const;

    /// In order.
    std::vector<std::filesystem::path> filesWith(std::string_view extension) const;

    // For a folder that a stranger's program writes to.

    /// False too if it holds more files than a run has any use for.
    bool isSmallerThan(std::uint64_t bytes) const;

    /// Links would lead a reader outside, and pipes would keep it waiting.
    void removeAllButPlainFiles() const;

private:
    std::filesystem::path m_path;
};

constexpr const char *buildExtension = ".build";   ///< A BuildRecord.
constexpr const char *recordExtension = ".record"; ///< A ProcessRecord.
constexpr const char *stackExtension = ".stack";   ///< Where that process crashed or was stopped.

/// The wrapper gives each unit a `__device__` variable with this and the unit's id as its name. So when the
/// program registers its variables, the runtime learns which units it is made of.
constexpr std::string_view unitMarkerPrefix = "warpglassUnit_";

/// Likewise for `--default-stream per-thread`, which would otherwise rename half of the API.
constexpr std::string_view streamPerThreadMarkerPrefix = "warpglassStreamPerThread_";

/// Among the helpers.
constexpr const char *wrapperName = "warpglass-nvcc";
constexpr const char *runtimeLibraryName = "libwarpglass-runtime.so";

/// Among the stand-ins. A program on a real GPU has it preloaded.
constexpr const char *tracerLibraryName = "libwarpglass-tracer.so";

/// Holds a folder for each unit, by its id.
std::filesystem::path unitsFolder();

/// Its CompiledUnit.
std::filesystem::path unitFile(const std::string &unitId);

/// The system's steady clock in milliseconds, which all processes share.
double steadyTime();

} // namespace warpglass::program
