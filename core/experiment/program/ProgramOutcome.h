#pragma once

#include "core/experiment/RunRecord.h"
#include "core/experiment/Suppressions.h"
#include "core/program/RunFolder.h"

/// Makes a record and a verdict of the files that a program's run has left.
namespace warpglass::experiment {

struct ProgramFacts
{
    program::RunFolder folder;
    protocol::RunSettings settings;
    double startTime = 0; ///< On the steady clock.
    std::filesystem::file_time_type fileStartTime;
    bool isIsolated =
        false; ///< The program may have forged its files, so no path in them is followed out of the folder.
    std::optional<std::vector<Suppression>> suppressions;
};

/// After the wrapper has built sources into `executable`, or has failed to.
Result<> concludeBuild(const program::RunFolder &folder, const std::string &executable, bool succeeded,
                       ProgramRecord &program);

/// After the program or the command has ended. `interruption` is why Warpglass ended it, if it did. All that
/// was built is made to look old, so that a later `make` builds it again.
Result<> concludeProgram(const ProgramFacts &facts, const std::optional<Error> &interruption,
                         RunRecord &record, ProgramRecord &program);

} // namespace warpglass::experiment
