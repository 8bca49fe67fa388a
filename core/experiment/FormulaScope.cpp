#include "core/experiment/FormulaScope.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Value.h"
#include "core/model/Column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace warpglass::experiment {
namespace {

constexpr std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};

/// "m" of "m.width".

/// The number that `name` picks out of a value: the whole of it, or a field, as in "m.width".
Result<FormulaResults> numberIn(std::string_view text, std::string_view name, const NameLookup &lookup)
{
    const auto whole = parseValue(text);
    WARPGLASS_TRY(whole);
    const Value *part = &*whole;
    for (std::size_t dot = name.find('.'); part && dot != std::string_view::npos;) {
        const std::size_t next = name.find('.', dot + 1);
        part = part->find(name.substr(dot + 1, next - dot - 1));
        dot = next;
    }
    if (!part || part->kind != Value::Kind::Word) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a number, so a formula cannot use it.", quotedText(name)));
    }
    return evaluateReadings(part->text, lookup);
}

/// The type of the number that `name` picks out of a kernel's parameters, if it picks one.
std::optional<ScalarKind> scalarNamed(const std::string &name, const KernelInfo *kernel)
{
    const std::string root(beforeDot(name));
    const Parameter *parameter = kernel ? findBy(kernel->parameters, root, &Parameter::name) : nullptr;
    if (!parameter) {
        return std::nullopt;
    }
    const std::vector<Column> columns = columnsOf(parameter->type);
    const Column *column =
        findBy(columns, name.substr(std::min(root.size() + 1, name.size())), &Column::path);
    return column ? std::optional(column->scalar) : std::nullopt;
}

Result<std::uint32_t> evaluateSmallCount(std::string_view text, const NameLookup &lookup)
{
    const auto count = evaluateCount(text, lookup);
    WARPGLASS_TRY(count);
    if (*count > std::numeric_limits<std::uint32_t>::max()) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("{} is past the limit of any device.", groupedText(*count)));
    }
    return static_cast<std::uint32_t>(*count);
}

} // namespace

FormulaScope::FormulaScope(const Experiment &experiment, const Launch &launch, const KernelInfo *kernel)
    : m_experiment(experiment)
    , m_launch(launch)
    , m_kernel(kernel)
{}

NameLookup FormulaScope::forLaunch()
{
    return [this](const std::string &name) { return launchValue(name); };
}

NameLookup FormulaScope::forExperiment()
{
    return [this](const std::string &name) { return experimentValue(name); };
}

NameLookup FormulaScope::forArgument(const std::string &parameter)
{
    return [this, parameter](const std::string &name) {
        return name == parameter ? experimentValue(name) : launchValue(name);
    };
}

Result<LaunchShape> FormulaScope::shape()
{
    LaunchShape shape;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const auto threads = extent("block", m_launch.block, axis);
        WARPGLASS_TRY(threads);
        const auto blocks = extent("grid", m_launch.grid, axis);
        WARPGLASS_TRY(blocks);
        shape.block.*axes.at(axis) = *threads;
        shape.grid.*axes.at(axis) = *blocks;
    }
    if (!trimmed(m_launch.shared).empty()) {
        const auto bytes = evaluateSmallCount(m_launch.shared, forLaunch());
        WARPGLASS_TRY(withPlace("shared", bytes));
        shape.sharedBytes = *bytes;
    }
    return shape;
}

Result<FormulaResults> FormulaScope::launchValue(const std::string &name)
{
    const auto given = m_launch.arguments.find(std::string(beforeDot(name)));
    if (given == m_launch.arguments.end()) {
        return experimentValue(name);
    }
    return once("argument " + name, name, [&] { return argument(name, given->second); });
}

Result<FormulaResults> FormulaScope::experimentValue(const std::string &name)
{
    const std::string root(beforeDot(name));
    for (const ValueTexts *texts : {&m_experiment.scalars, &m_experiment.symbols}) {
        if (const auto given = texts->find(root); given != texts->end()) {
            return once(name, name, [&] { return scalar(name, given->second); });
        }
    }
    if (m_launch.arguments.contains(root)) {
        return launchValue(name);
    }
    return once(name, name, [&] { return dimension(name); });
}

Result<FormulaResults> FormulaScope::dimension(const std::string &name)
{
    const std::string root(beforeDot(name));
    const std::size_t axis =
        name.size() == root.size() + 2 ? std::string_view("xyz").find(name.back()) : axes.size();
    if (axis >= axes.size() || (root != "blockDim" && root != "gridDim")) {
        return unknown(name);
    }
    const auto size =
        root == "blockDim" ? extent("block", m_launch.block, axis) : extent("grid", m_launch.grid, axis);
    WARPGLASS_TRY(size);
    return FormulaResults(*size, CType::Integer);
}

Result<std::uint32_t> FormulaScope::extent(std::string_view what, const std::string &text, std::size_t axis)
{
    if (trimmed(text).empty()) {
        return 1;
    }
    const auto extents = withPlace(what, parseExtents(text));
    WARPGLASS_TRY(extents);
    return axis < extents->size() ? withPlace(what, evaluateSmallCount((*extents)[axis].text, forLaunch()))
                                  : 1;
}

Result<FormulaResults> FormulaScope::argument(const std::string &name, const std::string &text)
{
    auto readings = numberIn(text, name, forArgument(name));
    const auto kind = scalarNamed(name, m_kernel);
    if (!readings || !kind) {
        return readings;
    }
    if (isFloating(*kind)) {
        return FormulaResults(readings->real);
    }
    return integerOf(*readings, text).map([](WideNumber whole) {
        return FormulaResults(whole, CType::Integer);
    });
}

/// All launches share it, so it keeps its fraction even where this kernel takes it for an integer.
Result<FormulaResults> FormulaScope::scalar(const std::string &name, const std::string &text)
{
    auto readings = numberIn(text, name, forExperiment());
    const auto kind = scalarNamed(name, m_kernel);
    return readings && kind && isFloating(*kind) ? FormulaResults(readings->real) : std::move(readings);
}

Result<FormulaResults> FormulaScope::once(const std::string &key, const std::string &name,
                                          const std::function<Result<FormulaResults>()> &compute)
{
    if (m_depth > maxValueDepth) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("Formulas build on each other more than {} deep.", maxValueDepth));
    }
    // Whoever asks for the value while it is being computed gets this.
    const auto [entry, isNew] = m_known.try_emplace(
        key, fail(ErrorCode::BadArgument, fmt::format("{} depends on itself.", quotedText(name))));
    if (isNew) {
        ++m_depth;
        entry->second = compute();
        --m_depth;
    }
    return entry->second;
}

tl::unexpected<Error> FormulaScope::unknown(const std::string &name) const
{
    std::vector<std::string> names;
    for (const ValueTexts *texts : {&m_launch.arguments, &m_experiment.scalars}) {
        for (const auto &[known, text] : *texts) {
            if (evaluateNumber(
                    text, [](const std::string &) { return Result<FormulaResults>(FormulaResults(1)); })) {
                names.push_back(known);
            }
        }
    }
    names.insert(names.end(), {"blockDim.x", "gridDim.x"});
    return fail(ErrorCode::BadArgument,
                fmt::format("{} is not a number, and no scalar has that name.", quotedText(name)),
                fmt::format("Formulas can use: {}.", listText(names)));
}

} // namespace warpglass::experiment
