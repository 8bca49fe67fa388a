#pragma once

#include "core/platform/Process.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace warpglass::platform {

struct StackFrame
{
    std::uint64_t instruction = 0; ///< An address within the call, or the instruction that a signal came at.
    std::uint64_t function = 0;    ///< Where its function begins.
};

/// Visits this thread's frames, innermost first, for as long as `visit` returns true. It takes no memory
/// from the heap.
void walkStack(const std::function<bool(const StackFrame &)> &visit);

/// An instruction as the file of a program or library has it, wherever that was loaded.
struct CodeAddress
{
    std::string file;
    std::uint64_t offset = 0;
};

/// Its file is empty if it has none.
CodeAddress codeAddressOf(std::uint64_t instruction);

/// Where a signal ended a process.
struct FatalStack
{
    ExitCode cause;
    std::vector<CodeAddress> frames;
};

/// Writes this thread's stack to a file. A signal handler may call it, even if the heap is corrupt.
void saveFatalStack(const char *path, ExitCode cause);

/// Empty if there is no such file.
std::optional<FatalStack> loadFatalStack(const std::filesystem::path &path);

/// Whether this thread is in the C library's `free`.
bool isInsideFree();

/// Whether a source file belongs to the system or to its compiler.
bool isSystemSource(std::string_view path);

} // namespace warpglass::platform
