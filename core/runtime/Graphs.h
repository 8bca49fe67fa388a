#pragma once

#include "core/runtime/StreamOperation.h"

namespace warpglass::runtime {

class Runtime;

struct GraphNode
{
    StreamOperation operation;
    std::vector<std::size_t> dependencies;
    cudaGraphNode_t handle = nullptr; ///< Once it has been given one. A copy of the graph keeps it.
};

struct CudaGraph
{
    std::vector<GraphNode> nodes;
    cudaGraph_t origin = nullptr; ///< What an executable graph was instantiated from.

    /// Returns the new node's place.
    std::size_t add(StreamOperation operation, std::vector<std::size_t> dependencies);

    /// Each node after those that it depends on. Empty if there is a cycle.
    std::optional<std::vector<std::size_t>> topologicalOrder() const;
};

/// A graph that is being made of what its streams are given.
struct StreamCapture
{
    CudaGraph graph;
    const CudaStream *origin = nullptr;
    bool forbidsUnsafeCalls = true;
    bool isInvalidated = false;

    /// Fails if it is invalidated.
    ApiResult<> check() const;
};

struct NodePlace
{
    cudaGraph_t graph = nullptr;
    std::size_t index = 0;
};

class Graphs
{
public:
    explicit Graphs(Runtime &runtime)
        : m_runtime(runtime)
    {}

    /// It runs a copy of the graph's nodes in its stream, and those that may overlap in streams of their own,
    /// so that the races between them are found.
    StreamOperation operationOf(CudaGraph graph);

    ApiResult<> beginCapture(CudaStream &stream, bool forbidsUnsafeCalls);
    ApiResult<cudaGraph_t> endCapture(CudaStream &stream);

    /// If a capture began in this stream, lets all streams out of it.
    void releaseCapture(const CudaStream &origin);

    /// Fails, and spoils the captures, if there are some that the running call is not allowed in.
    ApiResult<> forbidDuringCapture(cudaError_t code,
                                    const std::function<bool(const CudaStream &)> &isAffected);

    cudaGraphNode_t handleOf(cudaGraph_t graph, std::size_t index);

    HandleTable<cudaGraph_t, CudaGraph> graphs{"graph"};
    HandleTable<cudaGraphExec_t, CudaGraph> executables{"executable graph"};
    HandleTable<cudaGraphNode_t, NodePlace> nodes{"graph node"};

private:
    void run(const CudaGraph &graph, CudaStream &stream);
    CudaStream &branch(std::size_t number, int device);

    Runtime &m_runtime;
    std::map<std::pair<int, std::size_t>, cudaStream_t> m_branches; ///< By device and number.
    std::size_t m_branchesInUse = 0;
    std::size_t m_captureCount = 0;
};

} // namespace warpglass::runtime
