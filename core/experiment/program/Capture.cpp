#include "core/experiment/program/Capture.h"

#include "core/base/Bytes.h"
#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/data/files/Files.h"
#include "core/experiment/Views.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/model/Column.h"
#include "core/platform/Files.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

using protocol::CapturedBuffer;

/// Turns a launch's bytes into the texts of an experiment, and follows its pointers.
class CaptureWriter
{
public:
    CaptureWriter(const protocol::CapturedLaunch &launch, const std::string &path)
        : m_launch(launch)
        , m_stem(path.substr(0, path.rfind(".warp.toml")))
    {}

    Result<Experiment> experimentOf(const protocol::CompiledUnit &unit)
    {
        const auto kernel = unit.compilation.findKernel(m_launch.symbol);
        if (!kernel || (*kernel)->parameters.size() != m_launch.arguments.size()) {
            return fail(ErrorCode::Unsupported, "The kernel is a library's, or its parameters are unknown.");
        }
        if (m_launch.hasClusterAttribute) {
            return fail(ErrorCode::Unsupported, "An experiment has no launch attribute for clusters.",
                        "Give the kernel `__cluster_dims__`.");
        }
        m_experiment = {.source = {unit.compilation.image.sourceName}, .options = unit.options};
        const auto &[grid, block, sharedBytes] = m_launch.shape;
        Launch launch{(*kernel)->name, dimensionsText(grid), dimensionsText(block),
                      sharedBytes != 0 ? std::to_string(sharedBytes) : ""};
        m_parameters = (*kernel)->parameters;
        for (std::size_t place = 0; place < m_parameters.size(); ++place) {
            const Parameter &parameter = m_parameters[place];
            const auto text = textOf(parameter.type, m_launch.arguments[place].data(), parameter.name);
            WARPGLASS_TRY(text);
            launch.arguments[parameter.name] = *text;
        }
        m_experiment.launches = {launch};
        for (const VariableInfo &variable : unit.compilation.variables) {
            WARPGLASS_TRY(addVariable(variable));
        }
        std::size_t written = 0;
        while (written < m_reached.size()) { // It grows meanwhile.
            const Reached reached = m_reached[written++];
            const auto text = contentsOf(*reached.buffer, reached.element, reached.name);
            WARPGLASS_TRY(text);
            m_experiment.buffers[reached.name] = *text;
        }
        return m_experiment;
    }

    std::vector<platform::PendingFile> files;

private:
    struct Reached
    {
        const CapturedBuffer *buffer = nullptr;
        Type element;
        std::string name;
    };

    Result<> addVariable(const VariableInfo &variable)
    {
        const auto *buffer = findBy(m_launch.buffers, variable.symbol, &CapturedBuffer::variableSymbol);
        if (!buffer || variable.type.isConst || variable.name.starts_with("warpglass")) {
            return {};
        }
        // nvcc puts what is private to a file into a namespace of its own.
        const std::string name =
            variable.name.substr(variable.name.starts_with("_INTERNAL_") ? variable.name.find("::") + 2 : 0);
        const Type &element = variable.type.kind == TypeKind::Array ? variable.type.element() : variable.type;
        return contentsOf(*buffer, element, name).map([&](const std::string &text) {
            m_experiment.symbols[name] = text;
        });
    }

    /// A name that is a parameter's must be that of the buffer which the parameter points to.
    std::string freeName(std::string name, const std::string &parameter) const
    {
        std::ranges::replace_if(name, std::not_fn(isNamePart), '_');
        name = name.empty() || isDigit(name.front()) ? "buffer" + name : name;
        while (std::ranges::count(m_reached, name, &Reached::name) != 0
               || (name != parameter && std::ranges::count(m_parameters, name, &Parameter::name) != 0)) {
            name += '_';
        }
        return name;
    }

    Result<std::string> pointerText(const Type &pointer, std::uint64_t address, const std::string &place)
    {
        const auto buffer = std::ranges::find_if(m_launch.buffers, [address](const CapturedBuffer &each) {
            return address - each.address <= each.bytes;
        });
        if (address == 0) {
            return "null";
        }
        if (buffer == m_launch.buffers.end() || !buffer->variableSymbol.empty()) {
            return fail(ErrorCode::Unsupported,
                        fmt::format("`{}` points to no allocation on the device.", place));
        }
        auto reached = std::ranges::find(m_reached, &*buffer, &Reached::buffer);
        if (reached == m_reached.end()) {
            const bool isParameter = std::ranges::count(m_parameters, place, &Parameter::name) != 0;
            reached = m_reached.insert(
                reached, {&*buffer, pointer.element(), freeName(isParameter ? place : buffer->name, place)});
        }
        const std::uint64_t offset = address - buffer->address;
        const std::uint64_t step = std::max<std::uint64_t>(reached->element.size, 1);
        if (offset % step != 0) {
            return fail(ErrorCode::Unsupported,
                        fmt::format("`{}` points into the middle of an element.", place));
        }
        return offset == 0 ? reached->name : fmt::format("{} + {}", reached->name, offset / step);
    }

    Result<std::string> listOf(const Type &element, std::size_t count, const std::byte *bytes,
                               const std::string &place)
    {
        std::string list = "[";
        for (std::size_t index = 0; index < count; ++index) {
            const auto text =
                textOf(element, bytes + index * element.size, fmt::format("{}[{}]", place, index));
            WARPGLASS_TRY(text);
            list += (index == 0 ? "" : ", ") + *text;
        }
        return list + ']';
    }

    Result<std::string> textOf(const Type &type, const std::byte *bytes, const std::string &place)
    {
        if (type.kind == TypeKind::Pointer) {
            return pointerText(type, valueAt<std::uint64_t>(bytes), place);
        }
        if (viewKindOf(type).value_or(ViewKind::Accessor) != ViewKind::Accessor) {
            return fail(ErrorCode::Unsupported,
                        fmt::format("`{}` is a {}, whose memory is not captured.", place, type.name));
        }
        if (type.kind == TypeKind::Array) {
            return listOf(type.element(), type.length, bytes, place);
        }
        if (type.kind == TypeKind::Scalar) {
            return formatValue(type, bytes);
        }
        if (type.kind != TypeKind::Struct) {
            return fail(ErrorCode::Unsupported,
                        fmt::format("An experiment cannot spell `{}`, a {}.", place, type.name));
        }
        std::vector<std::string> fields;
        for (const Field &field : type.fields) {
            const auto text = textOf(field.type, bytes + field.offset, place + '.' + field.name);
            WARPGLASS_TRY(text);
            fields.push_back(*text);
        }
        return fmt::format("{{{}}}", fmt::join(fields, ", "));
    }

    /// An allocation may have some bytes beyond its last whole element.
    Result<std::string> contentsOf(const CapturedBuffer &buffer, const Type &element, const std::string &name)
    {
        const std::uint64_t elementBytes = std::max<std::uint64_t>(element.size, 1);
        const std::uint64_t count = buffer.bytes / elementBytes;
        if (element.kind == TypeKind::Void) {
            m_experiment.formats[name].type = "unsigned char";
        }
        if (buffer.file.empty()) {
            return fmt::format("empty({})", count);
        }
        auto bytes = readFile(buffer.file, buffer.bytes);
        WARPGLASS_TRY(bytes);
        if (holdsPointers(element)) {
            return listOf(element, count, reinterpret_cast<const std::byte *>(bytes->data()), name);
        }
        bytes->resize(count * elementBytes);
        std::string label = name;
        std::ranges::replace(label, ':', '_');
        files.push_back(platform::pendingFile(fmt::format("{}.{}.bin", m_stem, label), std::move(*bytes)));
        return '@' + fileNameOf(files.back().path);
    }

    const protocol::CapturedLaunch &m_launch;
    std::string m_stem;
    std::vector<Parameter> m_parameters;
    Experiment m_experiment;
    std::vector<Reached> m_reached;
};

} // namespace

Result<std::vector<std::string>> saveCapture(const protocol::CapturedLaunch &launch, const std::string &path,
                                             const std::optional<SourceFile> &transientSource,
                                             const Progress &progress)
{
    const auto unit = program::load<protocol::CompiledUnit>(launch.unitFile);
    WARPGLASS_TRY(unit);
    CaptureWriter writer(launch, path);
    auto experiment = writer.experimentOf(*unit);
    WARPGLASS_TRY(withPlace(fmt::format("Launch {} cannot be saved", launch.number + 1), experiment));
    if (platform::pathExists(path)) {
        WARPGLASS_TRY(readReplaceableExperiment(path));
    }
    experiment->dataFolder = std::filesystem::absolute(path).parent_path();
    if (transientSource && transientSource->path == experiment->source.path) {
        experiment->source.path = sourcePathFor(path);
        writer.files.push_back(platform::pendingFile(experiment->source.path, transientSource->text));
    }
    writer.files.insert(writer.files.begin(), platform::pendingFile(path, experimentText(*experiment, path)));
    WARPGLASS_TRY(writeFiles(writer.files, progress));
    return mapped(writer.files, &platform::PendingFile::path);
}

Result<std::string> captureFileName(const protocol::CapturedLaunch &launch)
{
    const auto unit = program::load<protocol::CompiledUnit>(launch.unitFile);
    WARPGLASS_TRY(unit);
    const std::filesystem::path source = unit->compilation.image.sourceName;
    return fmt::format("{}-launch{}.warp.toml", source.stem().string(), launch.number + 1);
}

} // namespace warpglass::experiment
