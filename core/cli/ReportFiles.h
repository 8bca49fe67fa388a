#pragma once

#include "core/cli/FlagSet.h"
#include "core/cli/Waiter.h"
#include "core/report/Report.h"

namespace warpglass::cli {

/// The flags --report and --quiet.
struct ReportFlags
{
    std::vector<std::string> files;
    bool isQuiet = false;

    void declare(FlagSet &flags);
    bool wantsPage() const;

    /// Has the report written when the command ends, however it ends. Fails if a name is of no known format,
    /// or the file cannot be written.
    Result<> applyTo(Report &report) const;
};

/// How much of a program's memory is kept for the launches that its page shows.
constexpr std::uint64_t pageCaptureBytes = 64 << 20;

/// Adds what the page of a program needs: its sources, and a few of its launches, run again alone.
void addProgramDetails(Report &report, Waiter &waiter);

Result<> writeReportFiles(const Report &report);

} // namespace warpglass::cli
