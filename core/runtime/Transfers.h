#pragma once

#include "core/runtime/Runtime.h"

/// Copies and fills, of one to three dimensions.
namespace warpglass::runtime {

struct TransferSide
{
    const void *pointer = nullptr;
    std::optional<std::size_t> argument; ///< Its place in the call, for messages.
    std::size_t pitch = 0;               ///< From one row to the next.
    std::size_t slicePitch = 0;
};

struct CopyRequest
{
    TransferSide target;
    TransferSide source;
    cudaExtent extent{}; ///< Its width is in bytes.
    cudaMemcpyKind kind = cudaMemcpyDefault;
};

struct FillRequest
{
    TransferSide target;
    cudaExtent extent{};
    std::uint32_t value = 0;
    std::size_t valueBytes = 1;
};

/// The stream of an asynchronous call. Empty for a call that is not.
using AsyncStream = std::optional<cudaStream_t>;

/// These wait for as much as CUDA promises to wait for, and no more.
ApiResult<> copy(Runtime &runtime, const CopyRequest &request, AsyncStream stream = {});
ApiResult<> fill(Runtime &runtime, const FillRequest &request, AsyncStream stream = {});

// For a graph's nodes.
ApiResult<StreamOperation> prepareCopy(Runtime &runtime, const CopyRequest &request);
ApiResult<StreamOperation> prepareFill(Runtime &runtime, const FillRequest &request);

CopyRequest linearCopy(void *target, const void *source, std::size_t bytes, cudaMemcpyKind kind);
ApiResult<CopyRequest> copyOf(Runtime &runtime, const cudaMemcpy3DParms *parameters);

/// An array from a place on, where `extent` must fit. Both count their widths in bytes.
ApiResult<TransferSide> sideInArray(Runtime &runtime, cudaArray_const_t array, cudaPos at, cudaExtent extent);

/// A variable's bytes from `offset` on, which must be at least `bytes`.
ApiResult<TransferSide> sideInVariable(Runtime &runtime, const void *symbol, std::size_t offset,
                                       std::size_t bytes);

} // namespace warpglass::runtime
