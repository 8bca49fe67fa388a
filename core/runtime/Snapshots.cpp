#include "core/runtime/Snapshots.h"

#include "core/base/Bytes.h"
#include "core/platform/FileWriter.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass::runtime {

Snapshots::Snapshots(const protocol::RunSettings &settings, std::filesystem::path stem, ProgramMemory &memory,
                     Recorder &recorder)
    : m_settings(settings)
    , m_stem(std::move(stem))
    , m_memory(memory)
    , m_recorder(recorder)
    , m_spareBytes(settings.captures.spareBytes)
{}

bool Snapshots::isAskedFor(std::uint32_t launch) const
{
    return std::ranges::count(m_settings.captures.launches, launch) != 0;
}

bool Snapshots::wants(std::uint32_t launch) const
{
    constexpr std::uint32_t mostUnasked = 100;
    return isAskedFor(launch) || (m_spareBytes != 0 && launch < mostUnasked);
}

/// Writes are counted only where they are checked, and never the host's.
bool Snapshots::isSaved(const TrackedMemory &memory) const
{
    return m_settings.checks && !memory.isOnHost() && m_files.contains({memory.serial, memory.version});
}

/// Whatever looks like a pointer is taken for one.
void Snapshots::addReachedFrom(std::span<const std::byte> bytes, std::vector<TrackedMemory *> &reached) const
{
    for (; bytes.size() >= sizeof(std::uint64_t); bytes = bytes.subspan(sizeof(std::uint64_t))) {
        const auto address = valueAt<std::uint64_t>(bytes.data());
        TrackedMemory *memory = m_memory.atDeviceAddress(address);
        if (memory != nullptr && memory->holds(address - memory->address, 0)
            && std::ranges::count(reached, memory) == 0) {
            reached.push_back(memory);
        }
    }
}

Result<> Snapshots::take(std::uint32_t launch, const RegisteredKernel &kernel, const LoadedBinary &binary,
                         const KernelCall &call, const std::function<void(TrackedMemory &)> &touch)
{
    constexpr std::size_t mostBuffers = 256; // As many as an experiment can have.
    std::vector<TrackedMemory *> reached;
    for (const VariableInfo &variable : kernel.compilation().variables) {
        if (binary.variables.contains(variable.symbol)) {
            reached.push_back(binary.variables.at(variable.symbol));
        }
    }
    for (const std::vector<std::byte> &argument : call.arguments) {
        addReachedFrom(argument, reached);
    }
    std::uint64_t newBytes = 0;
    for (std::size_t index = 0; index < reached.size() && index <= mostBuffers; ++index) {
        TrackedMemory &memory = *reached[index];
        newBytes += isSaved(memory) ? 0 : memory.block.bytes;
        if (newBytes > m_spareBytes && !isAskedFor(launch)) {
            return {};
        }
        memory.noteHostWrites();
        touch(memory);
        if (memory.element == nullptr || memory.element->kind != TypeKind::Scalar) {
            addReachedFrom(memory.bytes(), reached);
        }
    }
    m_spareBytes -= std::min(m_spareBytes, newBytes);
    protocol::CapturedLaunch captured{launch, program::unitFile(kernel.binary->unitIds[*kernel.unit]),
                                      kernel.symbol, call.shape, call.arguments};
    captured.hasClusterAttribute = !kernel.requiredCluster && call.cluster.value_or(Dim3()).volume() > 1;
    for (TrackedMemory *memory : reached | std::views::take(mostBuffers)) {
        auto buffer = save(*memory);
        WARPGLASS_TRY(buffer);
        captured.buffers.push_back(std::move(*buffer));
    }
    m_recorder.record().captures.push_back(std::move(captured));
    m_recorder.markUnsaved();
    return {};
}

Result<protocol::CapturedBuffer> Snapshots::save(TrackedMemory &memory)
{
    const std::uint64_t bytes = memory.block.bytes;
    protocol::CapturedBuffer buffer{memory.block.name, memory.variableSymbol, memory.address, bytes};
    if (m_settings.checks && !memory.written.containsAny(0, bytes)) {
        return buffer;
    }
    buffer.isPartlyUnset = m_settings.checks && memory.written.firstGap(0, bytes) != bytes;
    const bool isKnown = isSaved(memory);
    std::string &file = m_files[{memory.serial, memory.version}];
    if (!isKnown) {
        file = fmt::format("{}-{}.bin", m_stem.string(), ++m_fileCount);
        WARPGLASS_TRY(platform::writeFile(file, {reinterpret_cast<const char *>(memory.data), bytes}));
    }
    buffer.file = file;
    return buffer;
}

} // namespace warpglass::runtime
