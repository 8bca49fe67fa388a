// Graphs, whether they are captured from streams or built node by node.

#include "core/runtime/Entry.h"
#include "core/runtime/Transfers.h"

namespace warpglass::runtime {
namespace {

using OperationMaker = std::function<ApiResult<StreamOperation>(Runtime &)>;

/// Where a new node goes.
struct NewNode
{
    cudaGraphNode_t *handle = nullptr;
    cudaGraph_t graph = nullptr;
    const cudaGraphNode_t *dependencies = nullptr;
    std::size_t dependencyCount = 0;
};

ApiResult<std::size_t> placeIn(Runtime &runtime, cudaGraph_t graph, cudaGraphNode_t node)
{
    const auto place = runtime.graphs.nodes.find(node);
    WARPGLASS_TRY(place);
    if ((*place)->graph != graph) {
        return fail(cudaErrorInvalidValue, "A node belongs to another graph.");
    }
    return (*place)->index;
}

cudaError_t addNode(const char *function, const NewNode &node, const OperationMaker &make)
{
    return enter(function, node.graph, [&](Runtime &runtime, CudaGraph &graph) -> ApiResult<> {
        WARPGLASS_TRY(checkTarget(node.handle));
        if (node.dependencyCount != 0) {
            WARPGLASS_TRY(checkGiven(node.dependencies, "The list of dependencies"));
        }
        std::vector<std::size_t> dependencies;
        for (cudaGraphNode_t dependency : std::span(node.dependencies, node.dependencyCount)) {
            const auto place = placeIn(runtime, node.graph, dependency);
            WARPGLASS_TRY(place);
            dependencies.push_back(*place);
        }
        auto operation = make(runtime);
        WARPGLASS_TRY(operation);
        return give(node.handle, runtime.graphs.handleOf(
                                     node.graph, graph.add(std::move(*operation), std::move(dependencies))));
    });
}

OperationMaker kernelNode(const cudaKernelNodeParams *parameters)
{
    return [parameters](Runtime &runtime) -> ApiResult<StreamOperation> {
        WARPGLASS_TRY(checkGiven(parameters, "The description of the launch"));
        return runtime.launcher.prepare({parameters->func, extentOf(parameters->gridDim),
                                         extentOf(parameters->blockDim), parameters->sharedMemBytes,
                                         parameters->kernelParams});
    };
}

/// Changes a node in its own graph, or in an executable one that was made of that.
cudaError_t replaceNode(const char *function, std::optional<cudaGraphExec_t> executable, cudaGraphNode_t node,
                        const OperationMaker &make)
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        const auto place = runtime.graphs.nodes.find(node);
        WARPGLASS_TRY(place);
        const auto graph = executable ? runtime.find(*executable) : runtime.find((*place)->graph);
        WARPGLASS_TRY(graph);
        if ((executable && (*graph)->origin != (*place)->graph)
            || (*place)->index >= (*graph)->nodes.size()) {
            return fail(cudaErrorInvalidValue, "The node is not in that graph.");
        }
        return make(runtime).map([&](StreamOperation operation) {
            (*graph)->nodes[(*place)->index].operation = std::move(operation);
        });
    });
}

bool hasSameTopology(const CudaGraph &one, const CudaGraph &other)
{
    return std::ranges::equal(one.nodes, other.nodes, [](const GraphNode &left, const GraphNode &right) {
        return left.operation.kind == right.operation.kind && left.dependencies == right.dependencies;
    });
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode)
{
    return enter(__func__, handle, [&](Runtime &runtime, CudaStream &stream) {
        return runtime.graphs.beginCapture(stream, mode != cudaStreamCaptureModeRelaxed);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    return enter(__func__, [&](Runtime &runtime) {
        return give(graph, nullptr)
            .and_then([&] { return runtime.find(handle); })
            .and_then([&](CudaStream *stream) { return runtime.graphs.endCapture(*stream); })
            .map([&](cudaGraph_t captured) { *graph = captured; });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus *status)
{
    return enter(__func__, handle, [&](Runtime &, const CudaStream &stream) {
        const StreamCapture *capture = stream.capturePoint.capture.get();
        const auto active = capture != nullptr && capture->isInvalidated ? cudaStreamCaptureStatusInvalidated
                                                                         : cudaStreamCaptureStatusActive;
        return give(status, capture != nullptr ? active : cudaStreamCaptureStatusNone);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned /*flags*/)
{
    return enter(__func__, [&](Runtime &runtime) { return give(graph, runtime.graphs.graphs.add({})); });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original)
{
    return enter(__func__, original, [&](Runtime &runtime, const CudaGraph &graph) {
        return give(clone, runtime.graphs.graphs.add(graph));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return enter(__func__, [&](Runtime &runtime) { return runtime.graphs.graphs.remove(graph); });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes,
                                                 std::size_t *count)
{
    return enter(__func__, handle, [&](Runtime &runtime, const CudaGraph &graph) -> ApiResult<> {
        WARPGLASS_TRY(checkTarget(count));
        const std::size_t given =
            nodes != nullptr ? std::min(*count, graph.nodes.size()) : graph.nodes.size();
        for (std::size_t index = 0; nodes != nullptr && index < *count; ++index) {
            nodes[index] = index < given ? runtime.graphs.handleOf(handle, index) : nullptr;
        }
        return give(count, given);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                      const cudaGraphNode_t *dependencies, std::size_t count,
                                                      const cudaKernelNodeParams *parameters)
{
    return addNode(__func__, {node, graph, dependencies, count}, kernelNode(parameters));
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                      const cudaGraphNode_t *dependencies, std::size_t count,
                                                      const cudaMemcpy3DParms *parameters)
{
    return addNode(__func__, {node, graph, dependencies, count}, [&](Runtime &runtime) {
        return copyOf(runtime, parameters).and_then([&](const CopyRequest &request) {
            return prepareCopy(runtime, request);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                                        const cudaGraphNode_t *dependencies,
                                                        std::size_t count, void *target, const void *source,
                                                        std::size_t bytes, cudaMemcpyKind kind)
{
    return addNode(__func__, {node, graph, dependencies, count}, [&](Runtime &runtime) {
        return prepareCopy(runtime, {{target, 4}, {source, 5}, {bytes, 1, 1}, kind});
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                      const cudaGraphNode_t *dependencies, std::size_t count,
                                                      const cudaMemsetParams *parameters)
{
    return addNode(__func__, {node, graph, dependencies, count},
                   [&](Runtime &runtime) -> ApiResult<StreamOperation> {
                       WARPGLASS_TRY(checkGiven(parameters, "The description of the fill"));
                       const std::size_t bytes = parameters->elementSize;
                       if (bytes != 1 && bytes != 2 && bytes != 4) {
                           return fail(cudaErrorInvalidValue, "An element has 1, 2 or 4 bytes.");
                       }
                       return prepareFill(runtime, {{parameters->dst, {}, parameters->pitch},
                                                    {parameters->width * bytes, parameters->height, 1},
                                                    parameters->value,
                                                    bytes});
                   });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *dependencies, std::size_t count,
                                                    const cudaHostNodeParams *parameters)
{
    return addNode(__func__, {node, graph, dependencies, count}, [&](Runtime &runtime) {
        return checkGiven(parameters != nullptr ? parameters->fn : nullptr, "The function").map([&] {
            return callbackOperation(runtime, [host = *parameters] { host.fn(host.userData); });
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                     const cudaGraphNode_t *dependencies, std::size_t count)
{
    return addNode(__func__, {node, graph, dependencies, count}, [](Runtime &) { return StreamOperation(); });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                          const cudaGraphNode_t *dependencies,
                                                          std::size_t count, cudaGraph_t child)
{
    return addNode(__func__, {node, graph, dependencies, count}, [&](Runtime &runtime) {
        return runtime.find(child).map(
            [&](const CudaGraph *inner) { return runtime.graphs.operationOf(*inner); });
    });
}

/// For the front's cudaGraphAddDependencies(), whose parameters depend on the toolkit.
WARPGLASS_EXPORTED cudaError_t warpglassAddDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
                                                        const cudaGraphNode_t *to, std::size_t count)
{
    return enter("cudaGraphAddDependencies", handle, [&](Runtime &runtime, CudaGraph &graph) -> ApiResult<> {
        for (std::size_t edge = 0; edge < count; ++edge) {
            WARPGLASS_TRY(checkGiven(from, "The list of earlier nodes"));
            WARPGLASS_TRY(checkGiven(to, "The list of later nodes"));
            const auto earlier = placeIn(runtime, handle, from[edge]);
            WARPGLASS_TRY(earlier);
            const auto later = placeIn(runtime, handle, to[edge]);
            WARPGLASS_TRY(later);
            graph.nodes[*later].dependencies.push_back(*earlier);
        }
        return {};
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                            const cudaKernelNodeParams *parameters)
{
    return replaceNode(__func__, {}, node, kernelNode(parameters));
}

WARPGLASS_EXPORTED cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable,
                                                                cudaGraphNode_t node,
                                                                const cudaKernelNodeParams *parameters)
{
    return replaceNode(__func__, executable, node, kernelNode(parameters));
}

WARPGLASS_EXPORTED cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t handle,
                                                    unsigned long long /*flags*/)
{
    return enter(__func__, handle, [&](Runtime &runtime, const CudaGraph &graph) -> ApiResult<> {
        if (!graph.topologicalOrder()) {
            return fail(cudaErrorInvalidValue, "The graph's dependencies go round in a cycle.");
        }
        return give(executable, runtime.graphs.executables.add({graph.nodes, handle}));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                                             unsigned long long flags)
{
    return cudaGraphInstantiate(executable, graph, flags);
}

WARPGLASS_EXPORTED cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t handle,
                                                   cudaGraphExecUpdateResultInfo *info)
{
    return enter(__func__, executable, [&](Runtime &runtime, CudaGraph &old) -> ApiResult<> {
        const auto graph = runtime.find(handle);
        WARPGLASS_TRY(graph);
        const bool fits = hasSameTopology(old, **graph);
        WARPGLASS_TRY(
            give(info, cudaGraphExecUpdateResultInfo{fits ? cudaGraphExecUpdateSuccess
                                                          : cudaGraphExecUpdateErrorTopologyChanged}));
        if (!fits) {
            return fail({cudaErrorGraphExecUpdateFailure, "The graph has other nodes or dependencies now.",
                         "Instantiate it anew.", Blame::Circumstances});
        }
        old.nodes = (*graph)->nodes;
        return {};
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return enter(__func__, [&](Runtime &runtime) { return runtime.graphs.executables.remove(executable); });
}

/// There is nothing to upload.
WARPGLASS_EXPORTED cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/)
{
    return enter(__func__, executable, [](Runtime &, CudaGraph &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    return enter(__func__, executable, [&](Runtime &runtime, const CudaGraph &graph) {
        return runtime.submit(stream, runtime.graphs.operationOf(graph));
    });
}

} // namespace warpglass::runtime
