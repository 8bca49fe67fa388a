#pragma once

#include "core/compile/source/HostScope.h"
#include "core/compile/source/Outline.h"

namespace warpglass::compile {

/// A launch in the host code, before it is matched with a compiled kernel.
struct WrittenLaunch
{
    LaunchSite site; ///< Its kernel is "scope::name", and it has no arguments yet.
    bool isTemplate = false;
    bool isOnlyNamed =
        false; ///< An instance is named, as by taking its address, and not launched with <<<>>>.
    std::optional<std::string> templateArguments; ///< If they resolve.
    ExtentTerms grid;
    ExtentTerms block;
    TermPtr shared;
    std::vector<TermPtr> arguments; ///< There are no terms if it is only named.

    /// With the template's arguments, if there are any.
    std::string kernelName() const;
};

/// Follows the host code from `main` into the functions that it calls, and then through the others, to
/// learn which values at each launch are constant.
std::vector<WrittenLaunch> findLaunches(const TranslationUnit &unit, const Outline &outline);

} // namespace warpglass::compile
