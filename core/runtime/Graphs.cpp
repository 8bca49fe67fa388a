#include "core/runtime/Graphs.h"

#include "core/runtime/Runtime.h"

namespace warpglass::runtime {

std::size_t CudaGraph::add(StreamOperation operation, std::vector<std::size_t> dependencies)
{
    nodes.push_back({std::move(operation), std::move(dependencies)});
    return nodes.size() - 1;
}

std::optional<std::vector<std::size_t>> CudaGraph::topologicalOrder() const
{
    std::vector<std::vector<std::size_t>> dependents(nodes.size());
    std::vector<std::size_t> waiting(nodes.size());
    std::set<std::size_t> ready;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        waiting[node] = nodes[node].dependencies.size();
        for (const std::size_t dependency : nodes[node].dependencies) {
            dependents[dependency].push_back(node);
        }
        if (waiting[node] == 0) {
            ready.insert(node);
        }
    }
    std::vector<std::size_t> order;
    while (!ready.empty()) {
        order.push_back(ready.extract(ready.begin()).value());
        for (const std::size_t dependent : dependents[order.back()]) {
            if (--waiting[dependent] == 0) {
                ready.insert(dependent);
            }
        }
    }
    return order.size() == nodes.size() ? std::optional(order) : std::nullopt;
}

ApiResult<> StreamCapture::check() const
{
    if (isInvalidated) {
        return fail({cudaErrorStreamCaptureInvalidated,
                     "An earlier error has spoilt the capture.",
                     {},
                     Blame::Reported});
    }
    return {};
}

/// All graphs share them, which may hide a race between two graphs but invents none.
CudaStream &Graphs::branch(std::size_t number, int device)
{
    cudaStream_t &handle = m_branches[{device, number}];
    if (handle == nullptr) {
        handle = m_runtime.streams.create(StreamKind::NonBlocking, device,
                                          fmt::format("Graph branch {}", number + 1));
    }
    return **m_runtime.streams.find(handle, device);
}

StreamOperation Graphs::operationOf(CudaGraph graph)
{
    return {.kind = CallKind::Range,
            .call = &m_runtime.call(),
            .subject = "graph",
            .perform = [this, graph = std::move(graph)](OperationContext &context) {
                run(graph, context.stream);
            }};
}

void Graphs::run(const CudaGraph &graph, CudaStream &stream)
{
    const std::size_t branchesBefore = m_branchesInUse;
    const VectorClock start = m_runtime.streams.clockOf(stream);
    std::vector<VectorClock> clocks(graph.nodes.size());
    // For each node, its stream if it is the last there.
    std::vector<CudaStream *> openEnds(graph.nodes.size());
    bool isStreamTaken = false;
    for (const std::size_t index : graph.topologicalOrder().value_or(std::vector<std::size_t>())) {
        const GraphNode &node = graph.nodes[index];
        CudaStream *&lane = openEnds[index];
        for (const std::size_t dependency : node.dependencies) {
            lane = lane != nullptr ? lane : std::exchange(openEnds[dependency], nullptr);
        }
        if (lane == nullptr) {
            lane = std::exchange(isStreamTaken, true) ? &branch(m_branchesInUse++, stream.device) : &stream;
        }
        lane->clock.join(start);
        for (const std::size_t dependency : node.dependencies) {
            lane->clock.join(clocks[dependency]);
        }
        m_runtime.perform(node.operation, *lane);
        clocks[index] = lane->observe();
    }
    for (const VectorClock &clock : clocks) {
        stream.clock.join(clock);
    }
    m_branchesInUse = branchesBefore;
}

ApiResult<> Graphs::beginCapture(CudaStream &stream, bool forbidsUnsafeCalls)
{
    if (stream.kind == StreamKind::Legacy) {
        return fail(cudaErrorStreamCaptureUnsupported, "The default stream cannot be captured.",
                    "Make a stream with `cudaStreamCreate`.");
    }
    if (stream.capturePoint.capture) {
        return fail(cudaErrorIllegalState, "The stream is being captured already.");
    }
    stream.capturePoint = {std::make_shared<StreamCapture>(StreamCapture{{}, &stream, forbidsUnsafeCalls})};
    ++m_captureCount;
    return {};
}

ApiResult<cudaGraph_t> Graphs::endCapture(CudaStream &stream)
{
    const std::shared_ptr<StreamCapture> capture = stream.capturePoint.capture;
    if (!capture) {
        return fail(cudaErrorIllegalState, "The stream is not being captured.");
    }
    if (capture->origin != &stream) {
        return fail(cudaErrorStreamCaptureUnmatched, "The capture began in another stream.");
    }
    std::vector<bool> isJoined(capture->graph.nodes.size());
    for (const std::size_t node : stream.capturePoint.lastNodes) {
        isJoined[node] = true;
    }
    for (std::size_t node = isJoined.size(); node-- > 0;) {
        for (const std::size_t dependency : capture->graph.nodes[node].dependencies) {
            isJoined[dependency] = isJoined[dependency] || isJoined[node];
        }
    }
    releaseCapture(stream);
    WARPGLASS_TRY(capture->check());
    if (std::ranges::count(isJoined, false) != 0) {
        return fail(cudaErrorStreamCaptureUnjoined,
                    "Another stream has joined the capture, and this one has not waited for its work.",
                    "Record an event there, and wait for it here with `cudaStreamWaitEvent`.");
    }
    return graphs.add(std::move(capture->graph));
}

void Graphs::releaseCapture(const CudaStream &origin)
{
    const std::shared_ptr<StreamCapture> capture = origin.capturePoint.capture;
    if (!capture || capture->origin != &origin) {
        return;
    }
    for (CudaStream &each : m_runtime.streams.all()) {
        each.capturePoint = each.capturePoint.capture == capture ? CapturePoint() : each.capturePoint;
    }
    --m_captureCount;
    capture->origin = nullptr;
}

ApiResult<> Graphs::forbidDuringCapture(cudaError_t code,
                                        const std::function<bool(const CudaStream &)> &isAffected)
{
    if (m_captureCount == 0) {
        return {};
    }
    bool isForbidden = false;
    for (CudaStream &stream : m_runtime.streams.all()) {
        if (stream.capturePoint.capture && isAffected(stream)) {
            stream.capturePoint.capture->isInvalidated = true;
            isForbidden = true;
        }
    }
    if (isForbidden) {
        return fail(code, "That is not allowed while a stream is being captured.",
                    "Do it before `cudaStreamBeginCapture`, or after the capture's end.");
    }
    return {};
}

cudaGraphNode_t Graphs::handleOf(cudaGraph_t graph, std::size_t index)
{
    GraphNode &node = (*graphs.find(graph))->nodes[index];
    if (node.handle == nullptr || (*nodes.find(node.handle))->graph != graph) {
        node.handle = nodes.add({graph, index});
    }
    return node.handle;
}

} // namespace warpglass::runtime
