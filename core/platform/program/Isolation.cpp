#include "core/platform/program/Isolation.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Host.h"
#include "core/platform/ScratchFolder.h"
#include "core/platform/program/WatchedProcess.h"

#include <fmt/format.h>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

using Words = std::vector<std::string>;

/// A seccomp program that lets a process start threads, but no process, and make no memory that its limit
/// would not count. `RLIMIT_NPROC` would not do, since it does not hold for root.
std::vector<sock_filter> singleProcessFilter()
{
#ifdef __x86_64__
    constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
    const std::initializer_list<std::uint32_t> refused{SYS_fork, SYS_vfork, SYS_clone3, SYS_memfd_create,
                                                       SYS_shmget};
#else
    constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
    const std::initializer_list<std::uint32_t> refused{SYS_clone3, SYS_memfd_create, SYS_shmget};
#endif
    constexpr std::uint32_t firstOfOtherAbi = 0x4000'0000;
    const auto load = [](std::uint32_t offset) {
        return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, offset};
    };
    const sock_filter allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
    // With this code the C library falls back from clone3 to clone, whose flags a filter can read.
    const sock_filter refuse{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS};
    std::vector<sock_filter> filter{
        load(offsetof(seccomp_data, arch)), {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, architecture},    refuse,
        load(offsetof(seccomp_data, nr)),   {BPF_JMP | BPF_JGE | BPF_K, 0, 1, firstOfOtherAbi}, refuse};
    for (const std::uint32_t call : refused) {
        filter.insert(filter.end(), {{BPF_JMP | BPF_JEQ | BPF_K, 0, 1, call}, refuse});
    }
    filter.insert(filter.end(), {{BPF_JMP | BPF_JEQ | BPF_K, 1, 0, SYS_clone},
                                 allow,
                                 load(offsetof(seccomp_data, args)),
                                 {BPF_JMP | BPF_JSET | BPF_K, 1, 0, CLONE_THREAD},
                                 refuse,
                                 allow});
    return filter;
}

Result<Words> sandboxWords(const Invocation &invocation, const Isolation &isolation,
                           const Permissions &permissions)
{
    Words words{"bwrap",         "--unshare-all", "--die-with-parent",
                "--new-session", "--cap-drop",    "ALL",
                "--proc",        "/proc",         "--dev",
                "/dev",          "--bind",        permissions.writable / "tmp",
                "/tmp"};
    for (const char *system : {"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"}) {
        appendTo(words, {"--ro-bind-try", system, system});
    }
    for (const std::filesystem::path &folder : isolation.hidden) {
        std::error_code missing;
        if (const std::string real = std::filesystem::canonical(folder, missing); real.starts_with("/usr/")) {
            appendTo(words, {"--tmpfs", real, "--remount-ro", real});
        }
    }
    for (const std::filesystem::path &folder : permissions.readable) {
        // All of /usr is there already, less what is hidden in it.
        if (folder != "/usr") {
            appendTo(words, {"--ro-bind-try", folder, folder});
        }
    }
    appendTo(words, {"--bind", permissions.writable, permissions.writable, "--remount-ro", "/dev",
                     "--remount-ro", "/proc", "--remount-ro", "/", "--chdir",
                     invocation.folder.empty() ? "/tmp" : invocation.folder});
    if (permissions.startsProcesses) {
        return words;
    }
    const std::vector<sock_filter> filter = singleProcessFilter();
    const std::string file = permissions.writable / "filter";
    WARPGLASS_TRY(
        writeFile(file, {reinterpret_cast<const char *>(filter.data()), std::span(filter).size_bytes()}));
    appendTo(words, {"--seccomp", "9"});
    words.insert(words.begin(), {"/bin/sh", "-c", R"(exec "$@" 9<"$0")", file});
    return words;
}

/// It hands the writable folder over.
Result<Words> otherUserWords(const std::string &name, const Permissions &permissions)
{
    passwd entry{};
    passwd *user = nullptr;
    std::array<char, 4096> texts{};
    getpwnam_r(name.c_str(), &entry, texts.data(), texts.size(), &user);
    if (user == nullptr || user->pw_uid == getuid()) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no other user '{}'.", name));
    }
    std::error_code unreadable;
    bool isHandedOver = chown(permissions.writable.c_str(), user->pw_uid, user->pw_gid) == 0;
    for (const std::filesystem::path &path :
         std::filesystem::recursive_directory_iterator(permissions.writable, unreadable)) {
        isHandedOver = isHandedOver && lchown(path.c_str(), user->pw_uid, user->pw_gid) == 0;
    }
    if (!isHandedOver) {
        return fail(ErrorCode::Unsupported, "Only root can run a program as another user.");
    }
    return Words{"setpriv", fmt::format("--reuid={}", user->pw_uid), fmt::format("--regid={}", user->pw_gid),
                 "--clear-groups", "--no-new-privs"};
}

Words limitWords(const Isolation &isolation)
{
    Words words{"prlimit", "--core=0", "--nofile=256", fmt::format("--fsize={}", maxIsolatedFileBytes)};
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // They reserve terabytes.
    words.push_back(fmt::format("--as={}", isolation.memoryBytes));
#endif
    // Without a user or a namespace of its own, this would count all the user's other processes.
    if (isolation.kind != Isolation::Kind::LimitsOnly) {
        words.emplace_back("--nproc=512");
    }
    return words;
}

Words environmentWords(const Invocation &invocation, const std::filesystem::path &temporary)
{
    Words words{"env", "-i", "HOME=" + temporary.string(), "TMPDIR=" + temporary.string(),
                "MALLOC_ARENA_MAX=2"};
    for (const char *name :
         {"PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "ASAN_OPTIONS"}) {
        if (const std::string value = environment(name); !value.empty()) {
            words.push_back(fmt::format("{}={}", name, value));
        }
    }
    for (const auto &[name, value] : invocation.environment) {
        words.push_back(fmt::format("{}={}", name, value));
    }
    return words;
}

} // namespace

Result<> checkIsolation(const Isolation &isolation)
{
    const auto scratch = ScratchFolder::create();
    WARPGLASS_TRY(scratch);
    const auto probe = isolated({{"true"}}, isolation, {.writable = scratch->path()});
    WARPGLASS_TRY(probe);
    if (isolation.kind == Isolation::Kind::Sandbox && findProgram("bwrap").empty()) {
        return fail(ErrorCode::Unsupported, "There is no sandbox for host code.",
                    "Install the package bubblewrap.");
    }
    const auto outcome = runTool(*probe);
    WARPGLASS_TRY(outcome);
    if (!outcome->exitCode.isSuccess()) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("Host code cannot be isolated here: {}.", trimmed(outcome->log)),
                    "A sandbox needs user namespaces, which containers and some systems forbid.");
    }
    return {};
}

void shareWithIsolatedUser(const std::filesystem::path &folder, const std::optional<Isolation> &isolation)
{
    if (std::error_code reportedByTheCommand; isolation && isolation->kind == Isolation::Kind::OtherUser) {
        permissions(folder, std::filesystem::perms::others_exec, std::filesystem::perm_options::add,
                    reportedByTheCommand);
    }
}

Result<Invocation> isolated(const Invocation &invocation, const Isolation &isolation,
                            const Permissions &permissions)
{
    std::error_code reportedByTheCommand;
    std::filesystem::create_directory(permissions.writable / "tmp", reportedByTheCommand);
    Result<Words> words = Words();
    if (isolation.kind == Isolation::Kind::Sandbox) {
        words = sandboxWords(invocation, isolation, permissions);
    } else if (isolation.kind == Isolation::Kind::OtherUser) {
        words = otherUserWords(isolation.user, permissions);
    }
    WARPGLASS_TRY(words);
    appendTo(*words, limitWords(isolation));
    appendTo(*words, environmentWords(invocation, permissions.writable / "tmp"));
    appendTo(*words, invocation.words);
    // The sandbox's first process keeps this one's variables, where the others could read them.
    words->insert(words->begin(), {"env", "-i", "PATH=" + environment("PATH")});
    return Invocation{.words = std::move(*words), .folder = invocation.folder};
}

} // namespace warpglass::platform
