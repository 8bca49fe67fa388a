#include "core/platform/program/StackTrace.h"

#include "core/base/Text.h"
#include "core/platform/Descriptor.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <climits>
#include <fstream>

namespace warpglass::platform {
namespace {

using FrameVisitor = std::function<bool(const StackFrame &)>;

constexpr const char *ownExecutable = "/proc/self/exe";

_Unwind_Reason_Code visitFrame(_Unwind_Context *context, void *visitor)
{
    int isExact = 0;
    const std::uint64_t next = _Unwind_GetIPInfo(context, &isExact);
    const StackFrame frame{isExact != 0 ? next : next - 1, _Unwind_GetRegionStart(context)};
    return (*static_cast<const FrameVisitor *>(visitor))(frame) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/// The program's own has an empty name.
const link_map *loadedFileAt(std::uint64_t instruction)
{
    Dl_info symbol{};
    void *loaded = nullptr;
    const auto *address = reinterpret_cast<const void *>(instruction); // NOLINT(performance-no-int-to-ptr)
    const bool isFound = dladdr1(address, &symbol, &loaded, RTLD_DL_LINKMAP) != 0;
    return isFound ? static_cast<const link_map *>(loaded) : nullptr;
}

void writeLine(const Descriptor &file, std::int64_t number, const char *text)
{
    std::array<char, PATH_MAX + 32> line{};
    const char *end = fmt::format_to_n(line.data(), line.size(), "{} {}\n", number, text).out;
    [[maybe_unused]] const ssize_t ignored = write(file.number(), line.data(), end - line.data());
}

void writeFrame(const Descriptor &file, std::uint64_t instruction)
{
    const link_map *loaded = loadedFileAt(instruction);
    std::array<char, PATH_MAX> executable{};
    if (loaded == nullptr || readlink(ownExecutable, executable.data(), executable.size() - 1) < 0) {
        return;
    }
    writeLine(file, static_cast<std::int64_t>(instruction - loaded->l_addr),
              *loaded->l_name != '\0' ? loaded->l_name : executable.data());
}

} // namespace

void walkStack(const FrameVisitor &visit)
{
    _Unwind_Backtrace(visitFrame, const_cast<FrameVisitor *>(&visit));
}

CodeAddress codeAddressOf(std::uint64_t instruction)
{
    const link_map *loaded = loadedFileAt(instruction);
    if (loaded == nullptr) {
        return {};
    }
    return {*loaded->l_name != '\0' ? loaded->l_name : executablePath().string(),
            instruction - loaded->l_addr};
}

void saveFatalStack(const char *path, ExitCode cause)
{
    const Descriptor file(open(path, O_CREAT | O_WRONLY | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
    writeLine(file, cause.value, "");
    int framesLeft = 200;
    walkStack([&file, &framesLeft](const StackFrame &frame) {
        writeFrame(file, frame.instruction);
        return --framesLeft > 0;
    });
}

std::optional<FatalStack> loadFatalStack(const std::filesystem::path &path)
{
    std::ifstream file(path);
    FatalStack stack;
    if (!(file >> stack.cause.value)) {
        return std::nullopt;
    }
    for (CodeAddress frame; file >> frame.offset && std::getline(file.ignore(), frame.file);) {
        stack.frames.push_back(frame);
    }
    return stack;
}

bool isInsideFree()
{
    bool isFound = false;
    walkStack([&isFound](const StackFrame &frame) {
        isFound = frame.function == reinterpret_cast<std::uint64_t>(&std::free);
        return !isFound;
    });
    return isFound;
}

bool isSystemSource(std::string_view path)
{
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/")
           || contains(path, "/include/c++/") || contains(path, "/sysroot/usr/include/");
}

} // namespace warpglass::platform
