#pragma once

#include "core/cli/FlagSet.h"
#include "core/client/ClientOptions.h"
#include "core/model/Compilation.h"

/// Groups of flags that several commands take, with the texts still as they were typed.
namespace warpglass::cli {

struct LinkFlags
{
    std::optional<std::string> via;
    std::optional<std::string> remote;
    std::string remoteWorker = client::ClientOptions().remoteWorker;

    void declare(FlagSet &flags);
    Result<client::ClientOptions> clientOptions() const;
};

/// Rounded up. 0 means none.
std::optional<std::chrono::milliseconds> timeLimitOf(double seconds);

struct CompilerFlags
{
    std::vector<std::string> defines;
    std::vector<std::string> includePaths;
    bool fastMath = false;
    bool debug = false;
    std::optional<LanguageStandard> standard;
    std::optional<int> maxRegisters;
    std::optional<int> stackBytes;

    void declare(FlagSet &flags);

    /// Flags that were not given leave their options as they are.
    void applyTo(CompileOptions &options) const;
};

/// A source or an experiment file, and what replaces parts of it.
struct ExperimentFlags
{
    std::string file;
    std::size_t launch = 0; ///< The one that the next five are for, from 1. 0 if none was chosen.
    std::string kernel;
    std::string grid;
    std::string block;
    std::string shared;
    std::vector<std::string> arguments; ///< Each is NAME=VALUE, as are the next two.
    std::vector<std::string> symbols;
    std::vector<std::string> types;
    CompilerFlags compiler;

    void declare(FlagSet &flags);
};

} // namespace warpglass::cli
