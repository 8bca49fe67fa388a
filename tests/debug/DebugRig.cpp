#include "tests/debug/DebugRig.h"

#include "core/compile/reflect/SourceSymbols.h"
#include "core/experiment/debug/DebugJob.h"
#include "tests/experiment/Workbench.h"

#include <fmt/format.h>

namespace warpglass::test {
namespace {

template <class T>
T sure(Result<T> result)
{
    if (!result) {
        qWarning("%s", result.error().message().c_str());
        throw std::runtime_error(result.error().message());
    }
    return std::move(*result);
}

std::string spaced(const std::vector<std::string> &words)
{
    return fmt::format("{}", fmt::join(words, " "));
}

std::string elementsOf(const Type &element, std::span<const std::byte> bytes)
{
    std::vector<std::string> words;
    for (std::size_t at = 0; at < bytes.size(); at += element.size) {
        words.push_back(formatScalar(element.scalar, &bytes[at]));
    }
    return spaced(words);
}

} // namespace

const std::string tiledProduct = R"(__global__ void product(int n, const float *a, const float *b, float *c) {
    __shared__ float aTile[8][8];
    __shared__ float bTile[8][8];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 8) {
        aTile[y][x] = a[row * n + start + x];
        bTile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int i = 0; i < 8; ++i) sum += aTile[y][i] * bTile[i][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
})";

std::string tiledProductLaunch(int n)
{
    return fmt::format("grid = \"{0}, {0}\"\nblock = \"8, 8\"\nargs.n = {1}\nargs.a = \"iota({1}, {1})\"\n"
                       "args.b = \"iota({1}, {1})\"\nargs.c = \"zeros({1}, {1})\"",
                       n / 8, n);
}

DebugRig::DebugRig(const std::string &source, const std::string &launch, debug::CheckpointLimits limits)
{
    experiment::Runner runner;
    const auto experiment = experimentOf(source, "version = 1\nsource = \"k.cu\"\n[[launch]]\n" + launch);
    const auto [job, files] = sure(debugJobFor(runner, experiment, std::nullopt).result());
    for (const JobBuffer &buffer : job.buffers) {
        m_buffers.push_back(
            {buffer.input.memory, sure(platform::SharedMemory::create(buffer.input.bytes().size()))});
    }
    m_debugger = sure(debug::Debugger::open(sure(m_job.emplace(job, m_buffers).prepare()),
                                            compile::readSourceSymbols(job.image.ptx, files), limits));
    make(moves::Begin());
}

Result<DebugView> DebugRig::tryTo(Move move, const std::stop_token &halt)
{
    settings.move = std::move(move);
    Result<DebugView> view = m_debugger->perform(settings, halt);
    m_view = view.value_or(m_view);
    WARPGLASS_TRY(m_job->publish());
    return view;
}

const DebugView &DebugRig::make(Move move)
{
    sure(tryTo(std::move(move)));
    return m_view;
}

const DebugView &DebugRig::step(StepKind stride, Direction direction, StepScope party)
{
    return make(moves::Step{stride, direction, party});
}

std::string DebugRig::linesOfSteps(int count, StepKind stride, Direction direction)
{
    return sequenceOf(count, [&](int) { return step(stride, direction).location.line; });
}

std::string DebugRig::values(const std::string &path, std::size_t lanes) const
{
    const auto variable = std::ranges::find(m_view.variables, path, &VariableView::path);
    if (variable == m_view.variables.end()) {
        return "no such variable";
    }
    std::vector<std::string> words;
    for (const LaneValue &value : std::span(variable->values).first(lanes)) {
        const char *missing = value.availability == Availability::Unavailable ? "?" : "-";
        words.push_back(value.availability == Availability::Known ? value.text : missing);
    }
    return spaced(words);
}

std::string DebugRig::states(const std::vector<LaneView> &all, std::size_t count)
{
    const std::map<LaneState, std::string> signs{{LaneState::Active, ">"},
                                                 {LaneState::AtBarrier, "|"},
                                                 {LaneState::AtCollective, "~"},
                                                 {LaneState::Finished, "."}};
    std::vector<std::string> words;
    for (const LaneView &lane : std::span(all).first(std::min(count, all.size()))) {
        words.push_back((signs.contains(lane.state) ? signs.at(lane.state) : "")
                        + (lane.location.line != 0 ? std::to_string(lane.location.line) : ""));
    }
    return spaced(words);
}

std::string DebugRig::calls() const
{
    std::vector<std::string> words;
    words.reserve(m_view.frames.size());
    for (const FrameView &frame : m_view.frames) {
        words.push_back(fmt::format("{}:{}", frame.function, briefTextOf(frame.location)));
    }
    return spaced(words);
}

std::string DebugRig::memory(const std::string &name) const
{
    if (const auto array = std::ranges::find(m_view.shared, name, &SharedArrayView::name);
        array != m_view.shared.end()) {
        return elementsOf(array->element, array->bytes);
    }
    const std::vector<analysis::WatchedBuffer> &buffers = steppedJob().prepared().buffers;
    const auto buffer = std::ranges::find(buffers, name, &analysis::WatchedBuffer::name);
    return buffer == buffers.end()
               ? "no such memory"
               : elementsOf(buffer->element,
                            m_buffers[m_view.buffers[buffer - buffers.begin()].place].result->bytes());
}

std::string sequenceOf(int count, const std::function<int(int)> &value)
{
    std::vector<std::string> words;
    words.reserve(count);
    for (int index = 0; index < count; ++index) {
        words.push_back(std::to_string(value(index)));
    }
    return spaced(words);
}

} // namespace warpglass::test
