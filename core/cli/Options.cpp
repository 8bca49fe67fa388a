#include "core/cli/Options.h"

#include "core/base/Containers.h"
#include "core/client/remote/Remotes.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

constexpr const char *valueSyntax =
    "A VALUE is a number, true, a list [1.2, 2.8], a struct {x=1, y=2}, a list of structs, zeros(N), "
    "empty(N), "
    "iota(N),\n"
    "random(N) or @FILE. Files are .bin, .npy, .npz, .csv, .tsv or .txt.\n\n"
    "Example: warpglass run increment.cu --block 3 --arg 'data=[1.2, 2.8, 0.123]' --arg n=3";

std::string_view macroNameOf(std::string_view define)
{
    return define.substr(0, define.find('='));
}

void announce(client::LinkState state)
{
    if (state == client::LinkState::Queued) {
        fmt::print(stderr, "{}Waiting for a GPU. Ctrl-C leaves the queue.\n",
                   platform::errorsGoToTerminal() ? "\r\033[K" : "");
    }
}

/// A saved remote with this command knows where its worker was copied to.
client::Remote remoteBehind(const std::string &command)
{
    const auto all = client::Remotes().all().value_or(std::vector<client::Remote>());
    const client::Remote *saved = findBy(all, command, &client::Remote::command);
    return saved != nullptr ? *saved : client::Remote{.command = command};
}

} // namespace

std::optional<std::chrono::milliseconds> timeLimitOf(double seconds)
{
    const auto limit = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
    return seconds > 0 ? std::optional(limit) : std::nullopt;
}

void LinkFlags::declare(FlagSet &flags)
{
    flags.addText({"--via", "COMMAND", "Use another computer's devices, such as --via 'ssh gpu-box'"}, via);
    flags.addText({"--remote", "NAME", "The same, by a name that `warpglass remote` has saved"}, remote);
    flags.addText({"--worker", "PATH", "Where warpglass-worker is there, if not on the PATH",
                   "WARPGLASS_REMOTE_WORKER"},
                  remoteWorker);
}

Result<client::ClientOptions> LinkFlags::clientOptions() const
{
    if (via && remote) {
        return fail(ErrorCode::BadArgument, "Give --via or --remote, not both.");
    }
    Result<client::ClientOptions> options;
    if (via || remote) {
        options = (via ? remoteBehind(*via) : client::Remotes().find(*remote))
                      .and_then(&client::Remote::clientOptions);
        WARPGLASS_TRY(options);
    }
    if (remoteWorker != client::ClientOptions().remoteWorker) {
        options->remoteWorker = remoteWorker;
    }
    // A command makes one run, so a spare worker would never be used.
    options->keepSpare = false;
    options->onLinkState = announce;
    return options;
}

void CompilerFlags::declare(FlagSet &flags)
{
    using enum LanguageStandard;
    flags.addList({"-D", "NAME[=VALUE]", "Define a macro"}, defines);
    flags.addList({"-I", "FOLDER", "Look for headers there too"}, includePaths);
    flags.addSwitch("--fast-math", fastMath, "Trade accuracy for speed");
    flags.addSwitch("-G,--debug", debug, "Optimise nothing");
    flags.addChoice({"--std", "", "The language standard (c++17)"}, standard,
                    std::map<std::string, LanguageStandard>{
                        {"c++11", Cpp11}, {"c++14", Cpp14}, {"c++17", Cpp17}, {"c++20", Cpp20}});
    flags.addInteger({"--max-registers", "N", "Cap each thread's registers"}, maxRegisters, 16,
                     mostRegisters);
    flags.addInteger({"--stack", "BYTES", "Each thread's stack, for deep recursion (1024)"}, stackBytes,
                     defaultStackBytes, mostStackBytes);
}

void CompilerFlags::applyTo(CompileOptions &options) const
{
    for (const std::string &define : defines) {
        std::erase_if(options.defines,
                      [&](const std::string &old) { return macroNameOf(old) == macroNameOf(define); });
        options.defines.push_back(define);
    }
    options.includePaths.insert(options.includePaths.begin(), includePaths.begin(), includePaths.end());
    options.fastMath = options.fastMath || fastMath;
    options.debug = options.debug || debug;
    options.standard = standard.value_or(options.standard);
    if (maxRegisters) {
        options.maxRegisters = maxRegisters;
    }
    if (stackBytes) {
        options.stackBytes = stackBytes;
    }
}

void ExperimentFlags::declare(FlagSet &flags)
{
    flags.addRequired({"FILE", "", "A .cu or .warp.toml file"}, file);
    flags.addText({"--kernel", "NAME", "Its C++ name. Needed if there are several"}, kernel);
    flags.addText({"--grid", "X[,Y[,Z]]", "Blocks (1)"}, grid);
    flags.addText({"--block", "X[,Y[,Z]]", "Threads in each block"}, block);
    flags.addText({"--shared", "BYTES", "Dynamic shared memory (0)"}, shared);
    flags.addList({"--arg", "NAME=VALUE", "A parameter, or an experiment's scalar or buffer"}, arguments);
    flags.addList({"--symbol", "NAME=VALUE", "A __constant__ or __device__ variable"}, symbols);
    flags.addList({"--type", "NAME=TYPE", "The elements behind a void pointer"}, types);
    flags.addInteger({"--launch", "N", "Which of an experiment's launches these flags are for"}, launch, 1,
                     1000);
    compiler.declare(flags);
    flags.setFooter(valueSyntax);
}

} // namespace warpglass::cli
