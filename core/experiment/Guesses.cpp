#include "core/experiment/Guesses.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/data/values/Fill.h"
#include "core/experiment/FormulaScope.h"
#include "core/experiment/Views.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace warpglass::experiment {
namespace {

/// What an integer is for, to judge by its name.
enum class ParameterRole { Other, Count, Width, Height, Depth, Inner, Offset };

bool mentions(const std::string &name, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&name](std::string_view part) { return contains(name, part); });
}

ParameterRole roleOf(const std::string &fullName, const Type &type)
{
    const std::string name = lowered(fullName);
    if (type.kind != TypeKind::Scalar || isFloating(type.scalar) || type.size < 2 || !type.enumerators.empty()
        || mentions(name, {"iter", "step", "radius", "mask", "filter", "kernel"})) {
        return ParameterRole::Other;
    }
    if (isOneOf(name, {"w", "nx", "lda", "ldb", "ldc"}) || mentions(name, {"width", "col"})) {
        return ParameterRole::Width;
    }
    if (isOneOf(name, {"h", "ny", "m"}) || mentions(name, {"height", "row"})) {
        return ParameterRole::Height;
    }
    if (isOneOf(name, {"d", "nz", "depth"})) {
        return ParameterRole::Depth;
    }
    if (name == "n" || name.starts_with("n_")
        || mentions(name, {"size", "len", "count", "num", "total", "elem", "dim"})) {
        return ParameterRole::Count;
    }
    if (name == "k") {
        return ParameterRole::Inner;
    }
    return mentions(name, {"offset", "start", "first", "shift"}) ? ParameterRole::Offset
                                                                 : ParameterRole::Other;
}

bool isOutput(const std::string &fullName)
{
    const std::string name = lowered(fullName);
    return isOneOf(name, {"c", "d_c", "z"})
           || mentions(name, {"out", "odata", "res", "dst", "dest", "sum", "bin", "hist", "count", "total",
                              "lock", "flag"});
}

Dim3 usualBlock(const KernelInfo &kernel)
{
    constexpr std::uint32_t usualThreads = 256;
    std::uint32_t threads = std::min(usualThreads, kernel.maxThreadsPerBlock.value_or(usualThreads));
    if (kernel.sharedBytes >= lanesPerWarp * sizeof(float)) {
        // A shared array usually has an element for each thread.
        threads = std::min(threads, std::bit_floor(kernel.sharedBytes / std::uint32_t{sizeof(float)}));
    }
    if (kernel.dimensions == 1) {
        return {threads};
    }
    const std::uint32_t side = 1U << ((std::bit_width(threads) - 1) / kernel.dimensions);
    return {side, side, kernel.dimensions == 3 ? side : 1};
}

std::vector<std::size_t> extentsOf(const Value &value, const Type &element, const NameLookup &lookup)
{
    if (value.kind == Value::Kind::Fill) {
        return extentsOfFill(value, lookup).value_or(std::vector<std::size_t>());
    }
    std::vector<std::size_t> extents;
    for (const Value *list = &value; list->kind == Value::Kind::List && !list->items.empty();
         list = &list->items.front()) {
        extents.push_back(list->items.size());
    }
    extents.resize(element.kind == TypeKind::Scalar ? extents.size()
                                                    : std::min<std::size_t>(extents.size(), 1));
    return extents;
}

class Guesser
{
public:
    Guesser(Experiment &experiment, Launch &launch, const KernelInfo &kernel)
        : m_experiment(experiment)
        , m_launch(launch)
        , m_kernel(kernel)
    {
        for (const Parameter &parameter : kernel.parameters) {
            m_sizes.emplace(roleOf(parameter.name, parameter.type), parameter.name);
        }
    }

    void guessDimensions()
    {
        const std::vector<std::size_t> given = givenExtents();
        const std::uint64_t elements = volumeOf(given);
        const std::vector<std::string> extents = sizeNames();
        if (!m_sizes.contains(ParameterRole::Inner)) {
            adoptSizes(extents, given);
        }
        const bool coversElements =
            !given.empty() && extents.empty() && m_launch.grid.empty() && m_kernel.dimensions == 1;
        if (m_launch.block.empty()) {
            // With no size to guard by, there must be exactly a thread for each element.
            Dim3 block = usualBlock(m_kernel);
            while (coversElements && elements % block.x != 0) {
                --block.x;
            }
            m_launch.block = dimensionsText(block);
        }
        if (coversElements) {
            m_launch.grid = fmt::format("ceil({} / blockDim.x)", elements);
        } else if (m_launch.grid.empty()) {
            m_launch.grid = gridCovering(extents);
        }
        if (m_launch.shared.empty() && m_kernel.usesDynamicShared) {
            m_launch.shared =
                m_kernel.dimensions == 1 ? "blockDim.x * 8" : "blockDim.x * blockDim.y * blockDim.z * 8";
        }
        m_threads = threadsAlongAxes();
    }

    void guessArguments(std::set<std::string> &buffers)
    {
        for (const Parameter &parameter : m_kernel.parameters) {
            if (parameter.type.kind != TypeKind::Pointer && !viewKindOf(parameter.type)
                && !isGiven(parameter.name)) {
                m_launch.arguments[parameter.name] = valueFor(parameter.name, parameter.type);
            }
        }
        std::size_t place = 0;
        for (const Parameter &parameter : m_kernel.parameters) {
            if (viewKindOf(parameter.type)) {
                guessView(parameter, buffers);
            }
            if (parameter.type.kind != TypeKind::Pointer) {
                continue;
            }
            const std::string &name = parameter.name;
            if (!isGiven(name) && !buffers.contains(name) && !m_experiment.buffers.contains(name)) {
                m_launch.arguments[name] = fillFor(name, parameter.type.element(), bufferExtents(place));
            }
            const auto given = m_launch.arguments.find(name);
            if (given == m_launch.arguments.end() || makesBuffer(given->second)) {
                buffers.insert(name);
            }
            if (parameter.type.element().kind == TypeKind::Void && m_experiment.formats[name].type.empty()) {
                m_experiment.formats[name].type = "float";
            }
            ++place;
        }
    }

private:
    /// A tensor map's box cannot be guessed: a wrong one would look like a defect of the kernel's.
    void guessView(const Parameter &parameter, std::set<std::string> &buffers)
    {
        const std::string &name = parameter.name;
        const auto kind = viewKindOf(parameter.type);
        if (!isGiven(name) && !buffers.contains(name) && !m_experiment.buffers.contains(name)
            && kind != ViewKind::TensorMap) {
            m_launch.arguments[name] = kind == ViewKind::Accessor
                                           ? tensorFor(parameter)
                                           : fillFor(name, Type::of(ScalarKind::Float), bufferExtents(2));
        }
        buffers.insert(name);
    }

    std::string tensorFor(const Parameter &accessor) const
    {
        constexpr std::uint64_t usualExtent = 4;
        std::vector<std::uint64_t> shape(rankOf(accessor.type), std::max(m_threads[1], usualExtent));
        shape.back() = m_threads[0];
        const Type &element = accessor.type.fields.front().type.element();
        if (shape.size() <= 3) {
            return fillFor(accessor.name, element, fmt::format("{}", fmt::join(shape, ", ")));
        }
        std::fill(shape.begin(), shape.end() - 2, 2);
        return fmt::format("tensor({}, shape=[{}])",
                           fillFor(accessor.name, element, std::to_string(volumeOf(shape))),
                           fmt::join(shape, ", "));
    }

    bool isGiven(const std::string &name) const
    {
        return m_launch.arguments.contains(name) || m_experiment.scalars.contains(name);
    }

    std::string nameFor(ParameterRole role) const { return valueOr(m_sizes, role); }

    /// The parameters that give the data's extents, x first. Empty if they cannot be told.
    std::vector<std::string> sizeNames() const
    {
        const std::string count = nameFor(ParameterRole::Count);
        const std::string width = valueOr(m_sizes, ParameterRole::Width, count);
        const std::string height = valueOr(m_sizes, ParameterRole::Height, count);
        if (width.empty()) {
            return {};
        }
        std::vector<std::string> names{width};
        if (m_kernel.dimensions > 1 || (!height.empty() && height != width)) {
            names.push_back(height.empty() ? width : height);
        }
        if (m_kernel.dimensions > 2) {
            names.push_back(valueOr(m_sizes, ParameterRole::Depth, width));
        }
        return names;
    }

    /// The extents of the first input whose text or shape tells them, outermost first. Files are not opened.
    std::vector<std::size_t> givenExtents() const
    {
        FormulaScope scope(m_experiment, m_launch, &m_kernel);
        for (const Parameter &parameter : m_kernel.parameters) {
            const auto given = m_launch.arguments.find(parameter.name);
            if (given == m_launch.arguments.end() || parameter.type.kind != TypeKind::Pointer
                || isOutput(parameter.name)) {
                continue;
            }
            const std::string shape = valueOr(m_experiment.formats, parameter.name).shape;
            const std::string text = shape.empty() ? given->second : fmt::format("zeros({})", shape);
            std::vector<std::size_t> extents =
                extentsOf(parseValue(text).value_or(Value()), parameter.type.element(), scope.forLaunch());
            if (!extents.empty() && volumeOf(extents) > 0) {
                return extents;
            }
        }
        return {};
    }

    void adoptSizes(const std::vector<std::string> &names, std::vector<std::size_t> extents)
    {
        if (names.size() == 1 && !extents.empty()) {
            extents = {volumeOf(extents)};
        }
        for (std::size_t axis = 0; names.size() == extents.size() && axis < names.size(); ++axis) {
            if (!isGiven(names[axis])) {
                m_launch.arguments[names[axis]] = std::to_string(extents[extents.size() - 1 - axis]);
            }
        }
    }

    std::string gridCovering(const std::vector<std::string> &extents)
    {
        if (std::ranges::none_of(extents, [this](const std::string &name) { return isGiven(name); })) {
            return "1";
        }
        if (m_kernel.dimensions == 1) {
            return fmt::format("ceil({} / blockDim.x)", fmt::join(extents, " * "));
        }
        std::vector<std::string> formulas;
        formulas.reserve(extents.size());
        for (std::size_t axis = 0; axis < extents.size(); ++axis) {
            formulas.push_back(fmt::format("ceil({} / blockDim.{})", extents[axis], "xyz"[axis]));
        }
        return fmt::format("{}", fmt::join(formulas, ", "));
    }

    /// If the grid builds on sizes that are still to be guessed, it is one block's threads.
    std::array<std::uint64_t, 3> threadsAlongAxes() const
    {
        const auto shape =
            FormulaScope(m_experiment, m_launch, &m_kernel)
                .shape()
                .or_else([this](const Error &) -> Result<LaunchShape> {
                    return FormulaScope(m_experiment,
                                        {.block = m_launch.block, .arguments = m_launch.arguments}, &m_kernel)
                        .shape();
                });
        const auto [grid, block, shared] = shape.value_or(LaunchShape{.block = usualBlock(m_kernel)});
        const std::array threads{std::uint64_t{grid.x} * block.x, std::uint64_t{grid.y} * block.y,
                                 std::uint64_t{grid.z} * block.z};
        if (m_kernel.dimensions == 1 && sizeNames().size() == 2) {
            const auto side = static_cast<std::uint64_t>(std::sqrt(threads[0]));
            return {side, side, 1};
        }
        return threads;
    }

    /// Outermost first. The three matrices of a product have their own.
    std::string bufferExtents(std::size_t place) const
    {
        std::vector<std::string> extents = sizeNames();
        if (extents.size() == 2 && m_sizes.contains(ParameterRole::Inner) && place < 2) {
            extents[place] = nameFor(ParameterRole::Inner);
        }
        for (std::size_t axis = extents.size(); axis < static_cast<std::size_t>(m_kernel.dimensions);
             ++axis) {
            extents.push_back(std::to_string(m_threads.at(axis)));
        }
        std::ranges::reverse(extents);
        return fmt::format("{}", fmt::join(extents, ", "));
    }

    static std::string fillFor(const std::string &name, const Type &element, const std::string &extents)
    {
        // A struct of long arrays is all of the data, not one thread's share.
        constexpr std::size_t largestShare = 1024;
        if (element.kind == TypeKind::Struct && element.size > largestShare) {
            return "zeros(1)";
        }
        const bool holdsAnyIndex =
            element.kind == TypeKind::Void
            || (element.kind == TypeKind::Scalar && element.size >= 4 && element.enumerators.empty());
        const bool hasNumbers = element.kind != TypeKind::Opaque && !holdsPointers(element);
        if (!hasNumbers || (!element.isConst && isOutput(name))) {
            return fmt::format("zeros({})", extents);
        }
        return fmt::format("{}({})", holdsAnyIndex ? "iota" : "random", extents);
    }

    std::string valueFor(const std::string &name, const Type &type, bool isField = false) const
    {
        std::vector<std::string> fields;
        switch (type.kind) {
        case TypeKind::Pointer:
            return fillFor(name, type.element(), bufferExtents(2));
        case TypeKind::Array:
            return fmt::format("zeros({})", type.size / std::max<std::size_t>(baseOf(type).size, 1));
        case TypeKind::Struct:
            for (const Field &field : type.fields) {
                if (field.type.kind != TypeKind::Opaque) {
                    fields.push_back(field.name + '=' + valueFor(field.name, field.type, true));
                }
            }
            return fmt::format("{{{}}}", fmt::join(fields, ", "));
        default:
            return scalarFor(isField && lowered(name) == "stride" ? "width" : name, type);
        }
    }

    std::string scalarFor(const std::string &name, const Type &type) const
    {
        if (!type.enumerators.empty()) {
            return type.enumerators.front().name;
        }
        switch (roleOf(name, type)) {
        case ParameterRole::Count:
        case ParameterRole::Width:
        case ParameterRole::Inner:
            return std::to_string(m_threads[0]);
        case ParameterRole::Height:
            return std::to_string(m_threads[1]);
        case ParameterRole::Depth:
            return std::to_string(m_threads[2]);
        case ParameterRole::Offset:
            return "0";
        case ParameterRole::Other:
            break;
        }
        if (type.scalar == ScalarKind::Bool) {
            return "true";
        }
        return isFloating(type.scalar) ? "2" : "1";
    }

    Experiment &m_experiment;
    Launch &m_launch;
    const KernelInfo &m_kernel;
    std::map<ParameterRole, std::string> m_sizes; ///< The first parameter in each role.
    std::array<std::uint64_t, 3> m_threads{};
};

} // namespace

bool isSize(const Parameter &parameter)
{
    const ParameterRole role = roleOf(parameter.name, parameter.type);
    return role != ParameterRole::Other && role != ParameterRole::Offset;
}

void guessTheRest(Experiment &experiment, Launch &launch, const KernelInfo &kernel,
                  std::set<std::string> &buffers)
{
    Guesser guesser(experiment, launch, kernel);
    guesser.guessDimensions();
    guesser.guessArguments(buffers);
}

} // namespace warpglass::experiment
