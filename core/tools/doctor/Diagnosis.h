#pragma once

#include "core/protocol/ExamineMessages.h"
#include "core/protocol/ProgramMessages.h"
#include "core/tools/doctor/Download.h"

namespace warpglass::tools {

enum class CheckStatus {
    Fine,
    Limited, ///< Something is missing that many do without.
    Broken,
};

/// "ok", "note" or "problem", as scripts see it.
std::string_view checkStatusWord(CheckStatus status);

/// What the doctor has to say on one topic.
struct DoctorCheck
{
    CheckStatus status = CheckStatus::Fine;
    std::string topic;
    std::string finding;
    std::string cure;                 ///< May be empty.
    std::optional<Download> download; ///< If that is the cure.
};

DoctorCheck diagnoseDriver(const protocol::DriverFacts &facts, const MachineInfo &machine);

/// NVRTC and its headers.
std::vector<DoctorCheck> diagnoseCompilers(const protocol::CompilerFacts &facts);

/// Whether whole programs can be built.
DoctorCheck diagnoseNvcc(const Result<protocol::ToolkitSetup> &toolkit);

/// Whether an NVRTC suits this GPU and its driver. Nothing if there is no NVRTC at all.
std::optional<DoctorCheck> diagnoseVersions(const protocol::CompilerFacts &facts, const DeviceInfo &gpu,
                                            Version driver);

} // namespace warpglass::tools
