#pragma once

#include "core/model/SourceLocation.h"
#include "core/model/ThreadId.h"

#include <vector>

namespace warpglass {

enum class MemoryKind : std::uint8_t {
    Pageable, ///< The host's own, which CUDA knows only from a copy.
    Pinned,
    Managed,
    Device,
    Variable, ///< `__device__` or `__constant__`.
};

/// "host memory", "pinned host memory".
std::string_view memoryText(MemoryKind kind);

/// A piece of memory that a program has allocated, or copied to or from.
struct MemoryBlock
{
    std::string name; ///< As the host code calls it. May be empty.
    MemoryKind kind = MemoryKind::Device;
    std::uint64_t bytes = 0;
    int device = 0;
    SourceLocation location; ///< Of the call that allocated it.

    /// "`d`", or "the memory from line 7 of main.cu".
    std::string title() const;
};

/// A place in Timeline::blocks.
enum class MemoryBlockId : std::uint32_t {};

/// The bytes of a block from the first that a call touched to the last.
struct MemorySpan
{
    MemoryBlockId block{};
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

enum class CallKind : std::uint8_t {
    Allocate,
    Free,
    Copy,
    Set,
    Launch,
    Library,
    Wait,
    Event,
    Callback,
    Range
};

/// "allocate", "copy".
std::string_view kindWord(CallKind kind);

struct ProgramLaunch
{
    std::uint32_t number = 0; ///< Among all of the program's launches, from 0.
    LaunchShape shape;
};

/// One call of the CUDA runtime or of a library, or an NVTX range.
struct ProgramCall
{
    CallKind kind = CallKind::Wait;
    std::string function; ///< "cudaMemcpy".
    std::string subject;  ///< The kernel, the memory or the range's label. May be empty.
    SourceLocation location;
    std::optional<std::uint32_t> stream; ///< In Timeline::streams. Empty for what the host does itself.
    double begin = 0;                    ///< In milliseconds since the program's start.
    double end = 0;
    std::vector<MemorySpan> reads;
    std::vector<MemorySpan> writes; ///< An allocation and a release have their block here.
    std::optional<ProgramLaunch> launch;

    /// "twice<<<4, 256>>>", or "cudaMemcpy h → d".
    std::string title() const;
};

/// What a program asked of CUDA, in the order in which it ran.
struct Timeline
{
    static constexpr std::size_t mostCalls = 20'000;

    std::vector<std::string> streams; ///< Their names.
    std::vector<MemoryBlock> blocks;
    std::vector<ProgramCall> calls; ///< The first of them.
    std::uint64_t callCount = 0;

    const MemoryBlock &block(MemoryBlockId id) const { return blocks.at(static_cast<std::size_t>(id)); }

    /// Whether each kind, stream and block that it names exists. One that a program wrote need not be.
    bool isConsistent() const;

    /// Adds the calls of a later process, whose launches count on from `launchesBefore`.
    void append(Timeline later, std::uint32_t launchesBefore, double startTime);
};

} // namespace warpglass
