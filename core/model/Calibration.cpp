#include "core/model/Calibration.h"

namespace warpglass {

const std::array<CostInfo, costCount> &costInfos()
{
    using enum Cost;
    using enum CostScaling;
    static constexpr std::array<CostInfo, costCount> infos{{
        {Launch, "launch", None, "A launch on an idle GPU"},
        {QueuedLaunch, "queued_launch", None, "A launch that follows another"},
        {BlockStart, "block_start", Clock, "Handing out one block, on the whole GPU"},
        {BlockLatency, "block_latency", Clock,
         "From the end of a block to the start of the next in its place"},
        {Issue, "issue", Clock, "Issuing a warp's instruction, on a full multiprocessor"},
        {Float, "fp32", Clock, "The same for the FP32 pipe"},
        {Integer, "integer", Clock, "For logic, shifts and comparisons"},
        {Product, "integer_product", Clock, "For a product of integers"},
        {Double, "fp64", Clock, "For FP64"},
        {Special, "special_function", Clock, "For special functions and conversions"},
        {Shuffle, "shuffle", Clock, "For a shuffle"},
        {Tensor, "tensor", Clock, "For a 16 x 8 x 8 product of halves"},
        {Barrier, "barrier", Clock, "For a warp's arrival at a barrier"},
        {Wavefront, "wavefront", Clock, "One pass over the banks of shared memory or L1"},
        {L1Line, "l1_line", Clock, "Looking up one line in L1"},
        {PortRead, "port_read", Clock, "One multiprocessor's request for a line of L2"},
        {PortWrite, "port_write", Clock, "One multiprocessor's write to L2, for each line and each sector"},
        {SharedFloatAtomic, "shared_float_atomic", Clock,
         "One round of the loop that adds a float in shared memory"},
        {ArithmeticLatency, "arithmetic_latency", Clock, "Until an FP32 or integer result is ready"},
        {DoubleLatency, "fp64_latency", Clock, "Until an FP64 result is"},
        {SpecialLatency, "special_function_latency", Clock, "Until a special function's is"},
        {ShuffleLatency, "shuffle_latency", Clock, "Until a shuffle's is"},
        {TensorLatency, "tensor_latency", Clock, "Until a matrix product's is"},
        {BarrierLatency, "barrier_latency", Clock, "A barrier that one warp passes"},
        {BranchLatency, "branch_latency", Clock, "From a comparison to the instruction after its branch"},
        {SharedLatency, "shared_latency", Clock, "A load from shared memory"},
        {SharedFloatAtomicLatency, "shared_float_atomic_latency", Clock,
         "A round of that loop, for a warp that runs alone"},
        {L1Latency, "l1_latency", Clock, "A load from L1"},
        {L2Latency, "l2_latency", Clock, "A load from L2"},
        {DramLatency, "dram_latency", None, "A load from DRAM"},
        {L2Sector, "l2_sector", AllClocks, "Reading a sector of L2, on the whole GPU"},
        {L2Line, "l2_line", AllClocks, "The same for a line of which one sector is wanted"},
        {L2Write, "l2_write", AllClocks, "Writing to L2, for each line and each sector"},
        {DramFetch, "dram_fetch", Memory, "Moving 64 bytes to or from DRAM"},
        {ScatteredFetch, "scattered_fetch", Memory, "The same for bytes that lie far from those before"},
        {UnwrittenBytes, "unwritten_bytes", L2Size,
         "The bytes of its last stores that a launch leaves in L2"},
        {Atomic, "atomic", Clock, "Each of many atomics on one integer"},
        {AtomicSector, "atomic_sector", Clock, "Each sector of many atomics on one line"},
        {FloatAtomic, "float_atomic", Clock, "Each of many atomics on one float"},
        {HostCall, "host_call", None, "The host's time for queueing a launch or a copy"},
        {CopyLatency, "copy_latency", None, "A small copy between the host and the GPU"},
        {PageableIn, "pageable_in", None, "A byte from pageable memory"},
        {PageableOut, "pageable_out", None, "A byte to pageable memory"},
        {PinnedIn, "pinned_in", Link, "A byte from pinned memory"},
        {PinnedOut, "pinned_out", Link, "A byte to pinned memory"},
    }};
    return infos;
}

} // namespace warpglass
