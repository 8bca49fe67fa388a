#pragma once

#include "core/experiment/RunRecord.h"
#include "core/report/DeviceTable.h"

#include <nlohmann/json_fwd.hpp>

namespace warpglass {

using Json = nlohmann::ordered_json;

/// A part of the report that only one command has, and so words for itself.
struct ReportSection
{
    std::string text;                    ///< Whole lines. Shown after the other parts, on failure too.
    std::function<void(Json &)> addKeys; ///< Given the top-level object. May be empty.
};

/// A program's launch, run again alone for its counters, buffers and pictures.
struct ReplayedLaunch
{
    std::uint32_t number = 0;
    bool isBlamed = false; ///< It has the first finding.
    experiment::RunRecord run;
};

/// All that a command has to say, as data. The printers show whichever parts are set.
struct Report
{
    std::optional<Error> error;
    std::string summary; ///< One sentence, for when there is no error.

    std::optional<MachineInfo> machine;
    DeviceDetail deviceDetail = DeviceDetail::Summary; ///< For people. JSON has it all.
    std::optional<Result<std::vector<CompilerInfo>>> compilers;

    std::shared_ptr<const Compilation> compilation;
    std::vector<KernelInfo> kernels; ///< Those of the compilation that were asked about.

    /// Text that was asked for, and is printed alone so that it can be piped: PTX, SASS or help.
    struct Listing
    {
        std::string key; ///< In JSON.
        std::string text;
    };
    std::optional<Listing> listing;

    std::optional<experiment::RunRecord> run;
    bool printsBuffers = true;  ///< In a terminal.
    bool printsCounters = true; ///< The same, and the advice that comes with them.
    bool isQuiet = false;       ///< Nothing is printed but a failure to write `files`.
    std::vector<std::string> exportedFiles;
    std::vector<ReportSection> sections;

    std::vector<std::string> files;      ///< It is also written to these, as a page or as JSON.
    std::vector<SourceFile> sources;     ///< For the page.
    std::vector<ReplayedLaunch> replays; ///< The same.
};

} // namespace warpglass
