#include "core/experiment/Defaults.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/experiment/FormulaScope.h"
#include "core/experiment/Guesses.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpglass::experiment {
namespace {

/// A kernel that was renamed, or never chosen, gives way to the first that the host launches, or to the first
/// of all.
const KernelInfo *chooseKernel(Launch &launch, const Compilation &compilation)
{
    if (const auto named = compilation.findKernel(launch.kernel)) {
        return *named;
    }
    if (compilation.kernels.empty()) {
        return nullptr;
    }
    launch.kernel =
        compilation.launches.empty() ? compilation.kernels.front().name : compilation.launches.front().kernel;
    return compilation.findKernel(launch.kernel).value_or(nullptr);
}

/// Benchmarks launch on gigabytes, which no one wants filled just for opening their file.
LaunchSite withoutHugeSizes(LaunchSite site, const KernelInfo &kernel)
{
    constexpr double maxElements = 1 << 24;
    double elements = static_cast<double>(site.grid.value_or(Dim3()).volume())
                      * static_cast<double>(site.block.value_or(Dim3()).volume());
    std::vector<std::string> otherArguments = site.arguments;
    for (std::size_t place = 0; place < std::min(site.arguments.size(), kernel.parameters.size()); ++place) {
        if (isSize(kernel.parameters[place])) {
            elements = std::max(elements, std::strtod(site.arguments[place].c_str(), nullptr));
            otherArguments[place].clear();
        }
    }
    if (elements > maxElements) {
        site.grid.reset();
        site.arguments = otherArguments;
    }
    return site;
}

const LaunchSite *siteOf(const KernelInfo &kernel, const Compilation &compilation)
{
    return findBy(compilation.launches, kernel.name, &LaunchSite::kernel);
}

bool isTiedToGrid(const Parameter &parameter, const LaunchSite &site)
{
    return std::ranges::count(site.formulas.tiedToGrid, parameter.name) > 0;
}

bool namesAny(std::string_view formula, const std::set<std::string> &names)
{
    return std::ranges::any_of(namesIn(formula), [&names](std::string_view name) {
        return names.contains(std::string(name.substr(0, name.find('.'))));
    });
}

/// Takes the arguments that were left out from the host's launch. Gives the parameters whose values are not
/// the host's: those that were given, and those that the host works out from them.
std::set<std::string> fillArguments(Launch &launch, const LaunchSite &site, const KernelInfo &kernel,
                                    const ValueTexts &scalars)
{
    std::set<std::string> changed;
    std::vector<std::size_t> gaps;
    for (std::size_t place = 0; place < std::min(site.arguments.size(), kernel.parameters.size()); ++place) {
        const std::string &name = kernel.parameters[place].name;
        const ValueTexts &texts = launch.arguments.contains(name) ? launch.arguments : scalars;
        if (const auto given = texts.find(name); given == texts.end()) {
            gaps.push_back(place);
        } else if (!namesAny(given->second, {"gridDim", "blockDim"})) {
            changed.insert(name); // One that follows the dimensions cannot lead them too.
        }
    }
    const auto follows = [&](std::size_t place) { return namesAny(site.formulas.arguments[place], changed); };
    for (auto gap = gaps.end(); (gap = std::ranges::find_if(gaps, follows)) != gaps.end(); gaps.erase(gap)) {
        launch.arguments[kernel.parameters[*gap].name] = site.formulas.arguments[*gap];
        changed.insert(kernel.parameters[*gap].name);
    }
    for (const std::size_t place : gaps) {
        if (!site.arguments[place].empty()) {
            launch.arguments[kernel.parameters[place].name] = site.arguments[place];
        }
    }
    return changed;
}

/// The host's grid suits only the host's block. Where a grid can be guessed instead, it is not kept for a
/// size that it does not follow.
void fillFromSite(Launch &launch, const LaunchSite &site, const KernelInfo &kernel, const ValueTexts &scalars,
                  bool guesses)
{
    const std::set<std::string> changed = fillArguments(launch, site, kernel, scalars);
    const auto textFor = [&changed](const std::string &formula, const std::optional<Dim3> &constant) {
        if (namesAny(formula, changed)) {
            return formula;
        }
        return constant ? dimensionsText(*constant) : "";
    };
    const bool hasOtherSize = std::ranges::any_of(kernel.parameters, [&](const Parameter &parameter) {
        return (isSize(parameter) || isTiedToGrid(parameter, site)) && changed.contains(parameter.name);
    });
    if (launch.grid.empty() && launch.block.empty()) {
        launch.grid = textFor(site.formulas.grid, guesses && hasOtherSize ? std::nullopt : site.grid);
    }
    if (launch.shared.empty() && (!guesses || launch.block.empty())) {
        const std::uint32_t bytes = site.sharedBytes.value_or(0);
        launch.shared = textFor(site.formulas.shared, bytes > 0 ? std::optional(Dim3{bytes}) : std::nullopt);
    }
    if (launch.block.empty()) {
        launch.block = textFor(site.formulas.block, site.block);
    }
}

/// `launch` has its defaults. A size may be as large as the host's own if the host's grid was taken, and
/// otherwise must fit the one block.
Result<> checkSizes(const Experiment &experiment, const Launch &launch, const LaunchSite &site,
                    const KernelInfo &kernel)
{
    FormulaScope scope(experiment, launch, &kernel);
    const double blockWidth = scope.shape().value_or(LaunchShape()).block.x;
    for (std::size_t place = 0; place < kernel.parameters.size(); ++place) {
        const Parameter &parameter = kernel.parameters[place];
        const bool isTied = isTiedToGrid(parameter, site) && site.formulas.arguments[place].empty();
        const auto size = scope.forLaunch()(parameter.name);
        const auto covered =
            launch.grid.empty() ? WideNumber(blockWidth) : WideNumber::parse(site.arguments[place]);
        if ((launch.grid.empty() ? isSize(parameter) : isTied) && size && covered && size->real > *covered) {
            return fail(
                ErrorCode::BadLaunch,
                fmt::format("It is not clear what grid the host code's launch of {} would have for {} = {}.",
                            kernel.name, parameter.name, size->real.text()),
                fmt::format("Give one, as with --grid 'ceil({} / blockDim.x)'.", parameter.name));
        }
    }
    return {};
}

/// Drops the buffers, variables and expectations that the source has no place for any more.
void dropStale(Experiment &experiment, const Compilation &compilation, std::set<std::string> used)
{
    const auto useNamesIn = [&used](const ValueTexts &texts) {
        for (const auto &[name, text] : texts) {
            for (const std::string_view mention : namesIn(text)) {
                used.emplace(mention);
            }
        }
    };
    std::erase_if(experiment.symbols, [&compilation](const auto &symbol) {
        return std::ranges::count(compilation.variables, symbol.first, &VariableInfo::name) == 0;
    });
    for (const VariableInfo &variable : compilation.variables) {
        used.insert(variable.name);
    }
    for (const Launch &launch : experiment.launches) {
        useNamesIn(launch.arguments);
        for (const auto &[first, second] : launch.swaps) {
            used.insert({first, second});
        }
    }
    useNamesIn(experiment.buffers);
    useNamesIn(experiment.symbols);
    const auto isStale = [&used](const auto &entry) {
        return !used.contains(entry.first.substr(0, entry.first.find_first_of(".[")));
    };
    std::erase_if(experiment.buffers, isStale);
    std::erase_if(experiment.expectations, isStale);
}

} // namespace

Experiment withDefaults(Experiment experiment, const Compilation &compilation, Defaults defaults)
{
    if (experiment.launches.empty()) {
        experiment.launches.emplace_back();
    }
    const bool guesses = defaults == Defaults::Working || experiment.usesDefaults;
    std::set<std::string> buffers;
    for (Launch &launch : experiment.launches) {
        const KernelInfo *kernel = guesses ? chooseKernel(launch, compilation)
                                           : compilation.findKernel(launch.kernel).value_or(nullptr);
        if (!kernel) {
            continue;
        }
        if (guesses) {
            std::erase_if(launch.arguments, [kernel](const auto &argument) {
                return trimmed(argument.second).empty()
                       || std::ranges::count(kernel->parameters, argument.first, &Parameter::name) == 0;
            });
        }
        if (const LaunchSite *site = siteOf(*kernel, compilation)) {
            fillFromSite(launch, guesses ? withoutHugeSizes(*site, *kernel) : *site, *kernel,
                         experiment.scalars, guesses);
        }
        if (guesses) {
            guessTheRest(experiment, launch, *kernel, buffers);
        }
    }
    if (guesses && !compilation.kernels.empty()) {
        dropStale(experiment, compilation, std::move(buffers));
    }
    return experiment;
}

Result<> checkDefaultGrids(const Experiment &given, const Compilation &compilation, Defaults defaults)
{
    if (defaults == Defaults::Working || given.usesDefaults) {
        return {};
    }
    const Experiment filled = withDefaults(given, compilation, defaults);
    for (std::size_t index = 0; index < given.launches.size(); ++index) {
        const Launch &launch = given.launches[index];
        const KernelInfo *kernel = compilation.findKernel(launch.kernel).value_or(nullptr);
        const LaunchSite *site = kernel ? siteOf(*kernel, compilation) : nullptr;
        if (site && launch.grid.empty() && launch.block.empty()) {
            WARPGLASS_TRY(checkSizes(filled, filled.launches[index], *site, *kernel));
        }
    }
    return {};
}

} // namespace warpglass::experiment
