#include "core/platform/Confinement.h"

#include "core/platform/Descriptor.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <cerrno>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/landlock.h>

namespace warpglass::platform {
namespace {

/// For the call that has just failed.
tl::unexpected<Error> failToConfine()
{
    return fail(ErrorCode::Unsupported, fmt::format("Landlock could not be set up: {}.", lastSystemError()));
}

} // namespace

bool canConfineReading()
{
    return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0
           || (errno != ENOSYS && errno != EOPNOTSUPP && errno != EPERM);
}

Result<> confineReading(const std::vector<std::filesystem::path> &folders)
{
    const landlock_ruleset_attr handled{.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE};
    const Descriptor rules(
        static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
    if (!rules.isOpen()) {
        return failToConfine();
    }
    for (const std::filesystem::path &path : folders) {
        const Descriptor folder(open(path.c_str(), O_PATH | O_CLOEXEC));
        if (!folder.isOpen() && (errno == ENOENT || errno == ENOTDIR)) {
            continue; // A folder that is not there needs no rule.
        }
        const landlock_path_beneath_attr rule{.allowed_access = LANDLOCK_ACCESS_FS_READ_FILE,
                                              .parent_fd = folder.number()};
        if (!folder.isOpen()
            || syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
            return failToConfine();
        }
    }
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
        || syscall(SYS_landlock_restrict_self, rules.number(), 0) != 0) {
        return failToConfine();
    }
    return {};
}

} // namespace warpglass::platform
