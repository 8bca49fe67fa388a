#include "core/experiment/Binding.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/experiment/BufferPlan.h"
#include "core/experiment/FormulaScope.h"
#include "core/experiment/Views.h"
#include "core/hardware/LaunchCheck.h"
#include "core/hardware/Occupancy.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

constexpr std::uint64_t maxRounds = 1'000'000'000;

/// A by-value argument. A struct may also come from a file that holds one element.
Result<> writeArgument(const Value &value, const Type &type, const ValueContext &context,
                       std::span<std::byte> bytes)
{
    if (value.kind != Value::Kind::File || type.kind == TypeKind::Pointer) {
        return ValueWriter(context, type, ValueWriter::Layout::Single, bytes).write(value, type, 0);
    }
    const auto stored = makeBuffer(value, type, context);
    WARPGLASS_TRY(stored);
    if (stored->count() != 1) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{}: The file holds {}, but the parameter is one {}.", context.name,
                                countText(stored->count(), "element"), type.name));
    }
    std::ranges::copy(stored->bytes(), bytes.begin());
    return {};
}

/// A grid that synchronises must be resident all at once.
Result<> checkGridFits(const LaunchShape &shape, const KernelInfo &kernel, const DeviceInfo &device)
{
    if (!kernel.usesGridSync) {
        return {};
    }
    const auto occupancy = occupancyOf(kernel, shape, device);
    if (!occupancy || occupancy->waves <= 1) {
        return {};
    }
    return fail(ErrorCode::BadLaunch,
                fmt::format("The grid has {}, but {} holds only {} of them at once.",
                            countText(shape.grid.volume(), "block"), device.name,
                            groupedText(std::uint64_t{occupancy->blocks} * device.multiprocessors)),
                "A grid that synchronises must fit on the GPU all at once: use fewer blocks.");
}

struct DraftedView
{
    ViewArgument view;
    std::string name;
    std::size_t launch = 0;
    std::size_t place = 0; ///< Among the launch's arguments.
};

class Binder
{
public:
    Binder(const Experiment &experiment, const Compilation &compilation, const DeviceInfo &device,
           FillCache &cache, const Progress &progress)
        : m_experiment(experiment)
        , m_compilation(compilation)
        , m_device(device)
        , m_plan(experiment, cache, progress, m_binding.problems)
    {}

    Binding bind(AfterProblem afterProblem) &&
    {
        m_binding.job.device = m_device.id;
        m_binding.job.image = m_compilation.image;
        if (m_experiment.launches.empty()) {
            note({}, fail(ErrorCode::BadArgument, "The experiment has no launch."));
            return std::move(m_binding);
        }
        for (m_current = 0; m_current < m_experiment.launches.size(); ++m_current) {
            bindLaunch(m_experiment.launches[m_current]);
        }
        m_current = 0;
        bindVariables();
        if (m_binding.problems.empty() || afterProblem == AfterProblem::FillTheRest) {
            m_plan.make(m_device);
        }
        m_plan.settle(m_binding.job);
        completeViews();
        m_binding.tables = m_plan.tables();
        return std::move(m_binding);
    }

private:
    void note(const std::string &name, const Result<> &result)
    {
        if (result) {
            return;
        }
        const bool isOneOfSeveral = m_experiment.launches.size() > 1;
        m_binding.problems.push_back({name,
                                      isOneOfSeveral
                                          ? located(fmt::format("Launch {}", m_current + 1), result.error())
                                          : result.error(),
                                      m_current});
    }

    void bindLaunch(const Launch &launch)
    {
        const auto found = m_compilation.findKernel(launch.kernel);
        FormulaScope &scope = m_scopes.emplace_back(m_experiment, launch, found.value_or(nullptr));
        JobLaunch &bound = m_binding.job.launches.emplace_back();
        if (!found) {
            note({}, fail(found.error()));
            return;
        }
        const KernelInfo &kernel = **found;
        bound.symbol = kernel.symbol;
        bound.cooperative = kernel.usesGridSync;
        for (const auto &[name, text] : launch.arguments) {
            if (std::ranges::count(kernel.parameters, name, &Parameter::name) == 0) {
                note(name, fail(ErrorCode::BadArgument,
                                fmt::format("{} has no parameter {}.", kernel.name, quotedText(name)),
                                fmt::format("It is {}.", kernel.signatureText())));
            }
        }
        for (const Parameter &parameter : kernel.parameters) {
            note(parameter.name, bindArgument(launch, parameter, scope, bound.arguments.emplace_back()));
        }
        note({}, scope.shape().and_then([&](const LaunchShape &shape) {
            bound.shape = shape;
            return checkLaunch(shape, kernel, m_device).and_then([&] {
                return checkGridFits(shape, kernel, m_device);
            });
        }));
        note({}, bindRepeat(launch, scope));
        m_plan.adoptShared(m_current, scope.forExperiment());
    }

    Result<> bindArgument(const Launch &launch, const Parameter &parameter, FormulaScope &scope,
                          JobArgument &argument)
    {
        const std::string &name = parameter.name;
        argument.bytes.resize(parameter.type.size);
        ValueOrigin origin{name, m_current, scope.forArgument(name)};
        std::string_view text = name;
        if (const auto given = launch.arguments.find(name); given != launch.arguments.end()) {
            text = given->second;
        } else if (const auto scalar = m_experiment.scalars.find(name);
                   scalar != m_experiment.scalars.end()) {
            text = scalar->second;
            origin.lookup = scope.forExperiment();
        } else if (viewKindOf(parameter.type)) {
            // As a pointer does, it takes the buffer of its own name.
        } else if (parameter.type.kind == TypeKind::Struct && parameter.type.fields.empty()) {
            return {};
        } else if (parameter.type.kind == TypeKind::Scalar || parameter.type.kind == TypeKind::Struct) {
            return fail(
                ErrorCode::BadArgument, fmt::format("The parameter {} has no value.", quotedText(name)),
                fmt::format("Give it one of type {}, as with --arg {}=VALUE.", parameter.type.name, name));
        }
        const auto value = parseValue(text);
        const auto view =
            value.and_then([&](const Value &parsed) { return ViewArgument::from(parsed, parameter.type); });
        WARPGLASS_TRY(withPlace(name, view));
        const ValueContext context = m_plan.contextFor(origin, argument.pointers);
        if (!*view) {
            return writeArgument(*value, parameter.type, context, argument.bytes);
        }
        const std::size_t place = m_binding.job.launches.back().arguments.size() - 1;
        return m_views.emplace_back(**view, name, m_current, place).view.draft(context);
    }

    void completeViews()
    {
        const bool hadProblems = !m_binding.problems.empty();
        for (const auto &[view, name, launch, place] : m_views) {
            m_current = launch;
            JobArgument &argument = m_binding.job.launches[launch].arguments[place];
            if (!argument.pointers.empty()) {
                const auto buffer = static_cast<std::size_t>(argument.pointers.front().buffer);
                note(name, withPlace(name, view.complete(m_binding.job.buffers[buffer].input, argument)));
            } else if (!hadProblems) {
                note(name, fail(located(name, {ErrorCode::BadArgument, "It needs a buffer."})));
            }
        }
    }

    Result<> bindRepeat(const Launch &launch, FormulaScope &scope)
    {
        if (launch.repeat.empty() && launch.swaps.empty()) {
            return {};
        }
        const auto rounds = launch.repeat.empty() ? 1 : evaluateCount(launch.repeat, scope.forLaunch());
        WARPGLASS_TRY(withPlace("repeat", rounds));
        if (*rounds == 0 || *rounds > maxRounds) {
            return fail(ErrorCode::BadArgument, fmt::format("repeat is {}, but must be from 1 to {}.",
                                                            groupedText(*rounds), groupedText(maxRounds)));
        }
        std::vector<JobRepeat> &repeats = m_binding.job.repeats;
        const std::size_t firstFree =
            repeats.empty() ? 0 : repeats.back().firstLaunch + repeats.back().launchCount;
        if (launch.repeatLast == 0 || launch.repeatLast > m_current + 1 - firstFree) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("repeat_last is {}, but must be from 1 to {}.", launch.repeatLast,
                                    m_current + 1 - firstFree),
                        "A round cannot reach back into launches that already repeat or swap.");
        }
        JobRepeat repeat{static_cast<std::uint32_t>(m_current + 1 - launch.repeatLast),
                         static_cast<std::uint32_t>(launch.repeatLast), *rounds};
        for (const auto &[first, second] : launch.swaps) {
            const auto swap = m_plan.draftSwap(first, second, {{}, m_current, scope.forLaunch()});
            WARPGLASS_TRY(swap);
            repeat.swaps.push_back(*swap);
        }
        repeats.push_back(std::move(repeat));
        return {};
    }

    void bindVariables()
    {
        std::vector<std::string> names;
        for (const VariableInfo &variable : m_compilation.variables) {
            if (variable.type.size > 0 && baseOf(variable.type).size > 0) {
                m_plan.addVariable(variable, {variable.name, 0, m_scopes.front().forExperiment()});
                names.push_back(variable.name);
            }
        }
        for (const auto &[name, text] : m_experiment.symbols) {
            if (std::ranges::count(names, name) == 0) {
                const std::string cause =
                    fmt::format("There is no __constant__ or __device__ variable {}.", quotedText(name));
                m_binding.problems.push_back(
                    {name,
                     {ErrorCode::BadArgument, cause, fmt::format("The source has: {}.", listText(names))}});
            }
        }
    }

    const Experiment &m_experiment;
    const Compilation &m_compilation;
    const DeviceInfo &m_device;
    Binding m_binding;
    std::deque<FormulaScope> m_scopes; ///< One for each launch. The plan's lookups point into them.
    std::deque<DraftedView> m_views;   ///< The plan's types point into them.
    BufferPlan m_plan;
    std::size_t m_current = 0;
};

} // namespace

Binding bindExperiment(const Experiment &experiment, const Compilation &compilation, const DeviceInfo &device,
                       FillCache &cache, const Progress &progress, AfterProblem afterProblem)
{
    return Binder(experiment, compilation, device, cache, progress).bind(afterProblem);
}

Result<LaunchShape> evaluateShape(const Experiment &experiment, const Launch &launch,
                                  const KernelInfo *kernel)
{
    return FormulaScope(experiment, launch, kernel).shape();
}

} // namespace warpglass::experiment
