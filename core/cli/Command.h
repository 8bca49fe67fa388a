#pragma once

#include "core/cli/FlagSet.h"
#include "core/report/Report.h"

namespace warpglass::cli {

/// One word after `warpglass`, with its flags. Commands.h lists them all.
class Command
{
public:
    virtual ~Command() = default;

    /// Ties flags to this object's members, which are filled in before execute().
    virtual void declare(FlagSet &flags) = 0;

    /// Fills in the report as far as it gets. It prints nothing itself.
    virtual Result<> execute(Report &report) const = 0;
};

} // namespace warpglass::cli
