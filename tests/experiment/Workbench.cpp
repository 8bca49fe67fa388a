#include "tests/experiment/Workbench.h"

#include "core/data/files/Files.h"
#include "core/data/values/Fill.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/formula/ElementTypes.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::test {

using namespace experiment;

std::string Folder::path(const std::string &name) const
{
    return m_folder.path().toStdString() + '/' + name;
}

std::string Folder::write(const std::string &name, std::string_view bytes) const
{
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    if (const auto written = writeFile(path(name), bytes); !written) {
        qFatal("%s", written.error().message().c_str());
    }
    return path(name);
}

std::string Folder::read(const std::string &name) const
{
    return readFile(path(name), maxBufferBytes).value_or("(unreadable)");
}

std::string contentsOf(const Result<Buffer> &buffer)
{
    if (!buffer) {
        return buffer.error().message();
    }
    std::string text = buffer->shape.empty() ? "" : fmt::format("{}: ", fmt::join(buffer->shape, "x"));
    for (std::size_t index = 0; index < buffer->count(); ++index) {
        text += (index == 0 ? "" : ", ") + formatValue(buffer->element, buffer->at(index));
    }
    return text;
}

std::string contentsOf(const std::vector<Buffer> &buffers, const std::string &name)
{
    const auto buffer = std::ranges::find(buffers, name, &Buffer::name);
    return buffer == buffers.end() ? "(no buffer)" : contentsOf(*buffer);
}

Type typeNamed(std::string_view name)
{
    return elementTypeNamed(name).value();
}

Buffer bufferOf(const Type &element, std::string_view value)
{
    Buffer buffer = makeBuffer(parseValue(value).value(), element, {.name = "x"}).value();
    buffer.name = "x";
    return buffer;
}

Experiment experimentOf(const std::string &source, const std::string &toml)
{
    auto experiment = parseExperiment(toml, "kernel.warp.toml");
    if (!experiment) {
        qFatal("%s", experiment.error().message().c_str());
    }
    experiment->source.text = source;
    return *experiment;
}

} // namespace warpglass::test
