#include "core/hardware/AttributeGuide.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

constexpr std::string_view chip = "Chip";
constexpr std::string_view launches = "Blocks and grids";
constexpr std::string_view memory = "Memory and caches";
constexpr std::string_view host = "Host memory and addressing";
constexpr std::string_view concurrency = "Streams and concurrency";
constexpr std::string_view textures = "Textures and surfaces";
constexpr std::string_view sharing = "Sharing with other devices and programs";
constexpr std::string_view system = "Board and system";
constexpr std::string_view other = "Other";

constexpr std::array groups{chip, launches, memory, host, concurrency, textures, sharing, system, other};

struct GroupRule
{
    std::string_view part;
    std::string_view group;
};

/// The first whose part is in the name counts.
// clang-format off
constexpr auto rules = std::to_array<GroupRule>({
    {"TEX", textures}, {"SURFACE", textures}, {"CUDA_ARRAY", textures},
    {"HANDLE_TYPE", sharing}, {"RDMA", sharing}, {"INTEROP", sharing}, {"IPC", sharing}, {"DMA_BUF", sharing},
    {"CIG", sharing}, {"MULTICAST", sharing}, {"REMOTE", sharing}, {"MPS", sharing},
    {"HOST", host}, {"MANAGED", host}, {"PAGEABLE", host}, {"UNIFIED", host}, {"VIRTUAL", host},
    {"PER_MULTIPROCESSOR", chip}, {"MULTIPROCESSOR_COUNT", chip}, {"COMPUTE_CAPABILITY", chip}, {"WARP_SIZE", chip},
    {"PERF_RATIO", chip},
    {"BLOCK", launches}, {"GRID", launches}, {"LAUNCH", launches},
    {"STREAM", concurrency}, {"CONCURRENT", concurrency}, {"ASYNC", concurrency}, {"OVERLAP", concurrency},
    {"PREEMPTION", concurrency},
    {"MEM", memory}, {"CACHE", memory}, {"PITCH", memory}, {"ECC", memory}, {"COMPRESS", memory},
    {"ACCESS_POLICY", memory}, {"TENSOR_MAP", memory},
    {"CLOCK", chip},
    {"PCI", system}, {"BOARD", system}, {"NUMA", system}, {"TCC", system}, {"INTEGRATED", system},
    {"TIMEOUT", system}, {"COMPUTE_MODE", system},
});
// clang-format on

struct AttributeNote
{
    std::string_view attributeStart;
    std::string_view propertyKey;
    std::string_view text;
};

/// The first that fits counts.
constexpr auto explanations = std::to_array<AttributeNote>({
    {"MAX_THREADS_PER_BLOCK", "max_threads_per_block",
     "The most threads that a block may have, with x, y and z multiplied."},
    {"MAX_BLOCK_DIM_", "max_block", "The longest that a block may be in one direction."},
    {"MAX_GRID_DIM_", "max_grid", "The most blocks that a grid may have in one direction."},
    {"MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", "shared_bytes_per_block_opt_in",
     "The shared memory that a block can have if its kernel asks for more than the usual."},
    {"MAX_SHARED_MEMORY_PER_BLOCK", "shared_bytes_per_block",
     "The shared memory that a block can have without asking for more."},
    {"MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", "shared_bytes_per_multiprocessor",
     "The shared memory that all blocks on one multiprocessor divide among them."},
    {"RESERVED_SHARED_MEMORY_PER_BLOCK", "",
     "The shared memory that the driver takes for itself in each block."},
    {"TOTAL_CONSTANT_MEMORY", "constant_bytes",
     "The room for __constant__ variables, which are quick when a whole warp reads one address."},
    {"WARP_SIZE", "warp_size", "How many threads carry out each instruction together."},
    {"MAX_PITCH", "", "The longest row, in bytes, that a two-dimensional copy can have."},
    {"MAX_REGISTERS_PER_BLOCK", "registers_per_block",
     "The 32-bit registers that a block's threads may use together."},
    {"MAX_REGISTERS_PER_MULTIPROCESSOR", "registers_per_multiprocessor",
     "The 32-bit registers that all threads on one multiprocessor divide among them."},
    {"MAX_THREADS_PER_MULTIPROCESSOR", "threads_per_multiprocessor",
     "The threads that one multiprocessor keeps at once, and switches between while some wait."},
    {"MAX_BLOCKS_PER_MULTIPROCESSOR", "blocks_per_multiprocessor",
     "The blocks that one multiprocessor keeps at once, however small they are."},
    {"CLOCK_RATE", "clock_hertz", "The multiprocessors' highest usual clock. Power and heat can lower it."},
    {"MEMORY_CLOCK_RATE", "memory_clock_hertz", "The memory's highest clock. Data moves twice in each tick."},
    {"GLOBAL_MEMORY_BUS_WIDTH", "memory_bus_bits",
     "The bits that travel side by side between the chip and its memory."},
    {"L2_CACHE_SIZE", "l2_bytes", "The cache that all multiprocessors share, in front of the memory."},
    {"MULTIPROCESSOR_COUNT", "multiprocessors",
     "The processors that blocks are handed to. Each runs many warps at once."},
    {"COMPUTE_CAPABILITY_", "compute_capability",
     "The hardware's generation, which decides its instructions and limits."},
    {"TEXTURE_ALIGNMENT", "", "A texture must begin at a multiple of this many bytes."},
    {"SURFACE_ALIGNMENT", "", "A surface must begin at a multiple of this many bytes."},
    {"MAXIMUM_TEXTURE1D_LAYERED_", "", "The largest stack of one-dimensional textures."},
    {"MAXIMUM_TEXTURE2D_LAYERED_", "", "The largest stack of two-dimensional textures."},
    {"MAXIMUM_TEXTURE", "",
     "A limit on textures, which are arrays that hardware can filter and clamp as they are read."},
    {"MAXIMUM_SURFACE", "", "A limit on surfaces, which are like textures that kernels can write."},
    {"GPU_OVERLAP", "", "Whether a copy can go on while a kernel runs."},
    {"ASYNC_ENGINE_COUNT", "", "How many copies can go on at once, beside kernels."},
    {"CONCURRENT_KERNELS", "", "Whether kernels of different streams can run at the same time."},
    {"KERNEL_EXEC_TIMEOUT", "", "Whether a watchdog ends long kernels, as on a GPU that drives a display."},
    {"INTEGRATED", "", "Whether the GPU uses the host's memory and has none of its own."},
    {"CAN_MAP_HOST_MEMORY", "", "Whether kernels can read and write pinned host memory directly."},
    {"ECC_ENABLED", "", "Whether the memory detects and corrects flipped bits."},
    {"TCC_DRIVER", "", "Whether Windows drives it for computing only. Never on Linux."},
    {"UNIFIED_ADDRESSING", "unified_addressing",
     "Whether host and device share one range of addresses, so that a pointer tells where it points."},
    {"MANAGED_MEMORY", "managed_memory",
     "Whether the driver can move an allocation between host and device as it is used."},
    {"CONCURRENT_MANAGED_ACCESS", "managed_prefetch",
     "Whether the host can use managed memory while a kernel runs, and move it ahead of time."},
    {"COMPUTE_PREEMPTION_SUPPORTED", "",
     "Whether a kernel can be interrupted at any instruction to let other work run."},
    {"COOPERATIVE_LAUNCH", "cooperative_launch", "Whether all blocks of a grid can wait for each other."},
    {"COOPERATIVE_MULTI_DEVICE_LAUNCH", "", "Whether the grids of several GPUs can wait for each other."},
    {"PCI_", "", "Where the card sits on the PCI bus."},
    {"COMPUTE_MODE", "", "Who may use it: 0 is any number of processes, 2 is none, and 3 is one at a time."},
    {"SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO", "",
     "How many times faster it computes with float than with double."},
    {"MEMORY_POOLS_SUPPORTED", "memory_pools",
     "Whether memory can be allocated and freed in the order of a stream."},
    {"", "total_memory", "The device's own memory, where buffers lie. The simulator has the host's."},
    {"", "free_memory", "What no process had taken when the devices were last listed."},
    {"", "tensor_cores", "Whether it has units that multiply small matrices in one instruction."},
    {"", "graphs", "Whether a recorded series of launches can be made again as one."},
    {"", "uuid", "Names this card for good, whatever its ordinal is."},
});

} // namespace

std::span<const std::string_view> attributeGroups()
{
    return groups;
}

std::string_view groupOfAttribute(std::string_view name)
{
    const auto *rule =
        std::ranges::find_if(rules, [name](const GroupRule &each) { return contains(name, each.part); });
    return rule == rules.end() ? other : rule->group;
}

std::string_view explanationOf(std::string_view name)
{
    const auto *found = std::ranges::find_if(explanations, [name](const AttributeNote &each) {
        return name == each.propertyKey
               || (!each.attributeStart.empty() && name.starts_with(each.attributeStart));
    });
    return found == explanations.end() ? std::string_view() : found->text;
}

} // namespace warpglass
