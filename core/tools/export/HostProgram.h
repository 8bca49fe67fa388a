#pragma once

#include "core/base/Progress.h"
#include "core/experiment/Experiment.h"
#include "core/experiment/files/InputFiles.h"
#include "core/model/Job.h"

namespace warpglass::tools {

/// A standalone CUDA program that does what an experiment does.
struct HostProgram
{
    std::string deviceCode; ///< The user's source without its host code.
    std::string hostCode;   ///< What Warpglass does for the user, spelt out: this is the part to show.

    /// Inputs that are too long to spell out. The program reads each from the .bin file of this name.
    std::vector<std::pair<std::string, Buffer>> dataFiles;

    std::string text() const { return deviceCode + hostCode; }
};

/// `job` is what bindExperiment() made of `experiment`, without problems. `name` is the program's file name.
Result<HostProgram> hostProgramFor(const experiment::Experiment &experiment, const Compilation &compilation,
                                   const Job &job, const std::string &name);

/// Writes the program, and its data files beside it. Fails if one of them would replace an input.
Result<> saveHostProgram(const HostProgram &program, const std::string &path,
                         const experiment::InputFiles &inputs, const Progress &progress);

} // namespace warpglass::tools
