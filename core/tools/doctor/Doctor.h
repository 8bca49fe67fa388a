#pragma once

#include "core/base/Progress.h"
#include "core/client/ClientOptions.h"
#include "core/tools/doctor/Diagnosis.h"

namespace warpglass::tools {

struct DoctorReport
{
    std::vector<DoctorCheck> checks;
    std::optional<MachineInfo> machine;
    std::vector<std::string> working; ///< The devices that ran the kernel.
    std::optional<Error> error;       ///< Why none did.

    /// The first that is a cure.
    std::optional<Download> wantedDownload() const;

    /// One sentence on the whole.
    std::string summary() const;

    /// All of it, to print or to paste into a request for help.
    std::string text() const;
};

/// Checks the driver where the options say, NVRTC and nvcc on this computer, and runs a kernel on every
/// device. It uses workers of its own, so that a mended driver is loaded anew. It waits.
DoctorReport examineInstallation(const client::ClientOptions &options, const Progress &progress);

} // namespace warpglass::tools
