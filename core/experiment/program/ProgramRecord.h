#pragma once

#include "core/base/Containers.h"
#include "core/platform/Process.h"
#include "core/platform/ScratchFolder.h"
#include "core/protocol/ProgramMessages.h"

namespace warpglass::experiment {

/// What a RunRecord has only for a whole program. The program's output is that of the record's outcome.
struct ProgramRecord
{
    std::string sourceName; ///< Of the main source, if there is one.
    std::vector<Diagnostic> diagnostics;
    std::string buildLog;
    std::string executable;                     ///< Set once it has been built from sources.
    std::optional<platform::ExitCode> exitCode; ///< Empty unless it was started.
    std::string errors;                         ///< Its standard error, if that was captured.
    Timeline timeline;
    std::uint32_t launchCount = 0;
    bool isChecked = false; ///< It ran on the simulator, under the checks.
    bool readsEventTimes = false;
    std::vector<protocol::CapturedLaunch> captures;
    std::shared_ptr<platform::ScratchFolder> folder; ///< Holds their buffers.

    /// Null if that launch was not kept.
    const protocol::CapturedLaunch *capture(std::uint32_t launch) const
    {
        return findBy(captures, launch, &protocol::CapturedLaunch::number);
    }
};

} // namespace warpglass::experiment
