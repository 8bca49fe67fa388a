#pragma once

#include "core/model/DeviceInfo.h"
#include "core/platform/NvidiaFiles.h"
#include "core/protocol/FieldList.h"

/// The bare facts that the doctor draws its conclusions from.
namespace warpglass::protocol {

/// Answered by DriverFacts.
struct ExamineDriver
{
};

using platform::SystemFacts;

/// The values of CUresult that have a cure of their own.
enum class InitStatus {
    Success = 0,
    StubLibrary = 34,
    NoDevice = 100,
    DriverMismatch = 803,
    Unknown = 999,
};

struct DriverFacts
{
    SystemFacts system;
    std::string library;                       ///< The libcuda that the loader picks. Empty if none.
    std::optional<InitStatus> initStatus;      ///< What its cuInit returns.
    std::optional<std::string> visibleDevices; ///< CUDA_VISIBLE_DEVICES.
};

/// Answered by CompilerFacts.
struct ExamineCompilers
{
};

struct NvrtcFacts
{
    Version version;
    std::string library;
    std::string loadProblem;            ///< Empty if it loads.
    std::vector<Version> architectures; ///< Oldest first.
    std::string includeFolder;
    std::vector<std::string> missingHeaders;
};

struct CompilerFacts
{
    std::vector<NvrtcFacts> compilers;        ///< In the order in which they are tried.
    std::vector<std::string> lackingBuiltins; ///< NVRTCs that cannot be used for that reason.
    std::string onlyFolder;                   ///< WARPGLASS_CUDA.
};

WARPGLASS_FIELDS(SystemFacts, hasNvidiaCard, usesNouveau, hasKernelModule, hasSlept, isWsl, hasWslDriver)
WARPGLASS_FIELDS(DriverFacts, system, library, initStatus, visibleDevices)
WARPGLASS_FIELDS(NvrtcFacts, version, library, loadProblem, architectures, includeFolder, missingHeaders)
WARPGLASS_FIELDS(CompilerFacts, compilers, lackingBuiltins, onlyFolder)

} // namespace warpglass::protocol
