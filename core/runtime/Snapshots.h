#pragma once

#include "core/runtime/Modules.h"

namespace warpglass::runtime {

/// Saves launches with all memory that they can reach, so that each can become an experiment. Memory that has
/// not changed between two of them is saved once.
class Snapshots
{
public:
    /// The files' names begin with `stem`.
    Snapshots(const protocol::RunSettings &settings, std::filesystem::path stem, ProgramMemory &memory,
              Recorder &recorder);

    bool wants(std::uint32_t launch) const;

    /// `touch` is called for memory before it is read.
    Result<> take(std::uint32_t launch, const RegisteredKernel &kernel, const LoadedBinary &binary,
                  const KernelCall &call, const std::function<void(TrackedMemory &)> &touch);

private:
    bool isAskedFor(std::uint32_t launch) const;
    bool isSaved(const TrackedMemory &memory) const;
    void addReachedFrom(std::span<const std::byte> bytes, std::vector<TrackedMemory *> &reached) const;
    Result<protocol::CapturedBuffer> save(TrackedMemory &memory);

    const protocol::RunSettings &m_settings;
    std::filesystem::path m_stem;
    ProgramMemory &m_memory;
    Recorder &m_recorder;
    std::uint64_t m_spareBytes;
    std::uint64_t m_fileCount = 0;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> m_files; ///< By serial and version.
};

} // namespace warpglass::runtime
