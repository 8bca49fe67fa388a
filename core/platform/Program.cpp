#include "core/platform/Program.h"

#include "core/platform/Descriptor.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace warpglass::platform {

std::optional<ProgramRun> runProgram(std::vector<std::string> words)
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return std::nullopt;
    }
    const Descriptor reading(ends[0]);
    Descriptor writing(ends[1]);

    std::vector<char *> arguments(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        arguments[index] = words[index].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, writing.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, writing.number(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    writing = Descriptor();
    if (failure != 0) {
        return std::nullopt;
    }

    ProgramRun run;
    std::array<char, 1 << 16> chunk{};
    for (ssize_t size = 0;
         (size = TEMP_FAILURE_RETRY(read(reading.number(), chunk.data(), chunk.size()))) > 0;) {
        run.output.append(chunk.data(), size);
    }
    int status = 0;
    run.succeeded = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
    return run;
}

} // namespace warpglass::platform
