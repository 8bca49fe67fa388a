#pragma once

#include "core/runtime/Graphs.h"
#include "core/runtime/Launcher.h"
#include "core/runtime/Textures.h"
#include "core/runtime/checks/Habits.h"
#include "core/runtime/libraries/LibraryState.h"

/// The CUDA runtime that a whole program runs against on the simulator. docs/programs.md says how it works.
namespace warpglass::runtime {

/// As a GPU has them.
constexpr std::size_t pitchAlignment = 512;
constexpr std::size_t texturePitchAlignment = 32;
constexpr int greatestPriority = -5;

struct SimulatedDevice
{
    /// A kernel's fault. The host learns of it when it next waits, and from then on every call fails with it.
    cudaError_t pendingFault = cudaSuccess;
    cudaError_t stickyError = cudaSuccess;
    std::uint32_t peers = 0; ///< The devices whose memory it may reach, as bits.
    unsigned flags = 0;
    cudaMemPool_t defaultPool = nullptr;
    std::map<cudaLimit, std::size_t> limits;
    std::array<double, static_cast<std::size_t>(Engine::Count)> enginesFree{}; ///< On the ProgramClock.
};

/// What is known of a program on a real GPU.
struct TracedProgram
{
    std::map<const void *, std::string> kernels; ///< Their names, by their host functions.
    std::map<cudaStream_t, std::uint32_t> rows;
    bool hasFaulted = false; ///< From then on every call fails, for that one cause.
};

/// What the API's functions work on. One thread at a time may use it: see Entry.h.
class Runtime
{
public:
    Runtime(protocol::RunSettings runSettings, std::filesystem::path fileStem);

    /// Before each call of the API. Its name must last.
    void beginCall(const char *function, int threadsDevice);
    void endCall();

    /// Where the running call comes from. Finding out takes a walk up the stack, so it is put off until
    /// asked.
    const HostCall &call(const std::string *kernelName = nullptr);

    /// The calling thread's.
    int device() const { return m_device; }
    ApiResult<> checkDevice(int ordinal) const;

    /// Fails once the host has learnt of a kernel's fault on the calling thread's device.
    ApiResult<> checkStickyError() const;

    // The object behind each kind of handle. A kernel's is its host function.
    ApiResult<CudaStream *> find(cudaStream_t handle) { return streams.find(handle, m_device); }
    ApiResult<CudaEvent *> find(cudaEvent_t handle) { return streams.events.find(handle); }
    ApiResult<CudaGraph *> find(cudaGraph_t handle) { return graphs.graphs.find(handle); }
    ApiResult<CudaGraph *> find(cudaGraphExec_t handle) { return graphs.executables.find(handle); }
    ApiResult<MemoryPool *> find(cudaMemPool_t handle) { return libraries.pools.find(handle); }
    ApiResult<RegisteredKernel *> find(const void *function);

    std::uint32_t dynamicSharedLimit(const RegisteredKernel &kernel) const;

    /// Runs the operation, or adds it to the graph that the stream is being captured into.
    ApiResult<> submit(cudaStream_t handle, StreamOperation operation);
    void perform(const StreamOperation &operation, CudaStream &stream);

    /// The host has waited for all that the clock covers. Fails if a kernel has faulted.
    ApiResult<> waitFor(const VectorClock &clock, bool showsOutput = true);
    ApiResult<> waitForStream(cudaStream_t handle, bool showsOutput = true);
    ApiResult<> waitForDevice();

    /// Adds the running call to the host's row of the timeline, or to a stream's. It is about what the
    /// argument at this place names. Null if the timeline is full.
    ProgramCall *showCall(CallKind kind, std::optional<std::size_t> argument = {});
    void showInStream(CallKind kind, CudaStream &stream, std::size_t argument);

    /// In Timeline::streams.
    std::uint32_t rowOf(CudaStream &stream);

    /// As on a GPU, what a kernel prints appears when the host has waited for it.
    void printLater(std::string text, const OperationContext &context);

    /// It is named after the running call's first argument.
    ApiResult<TrackedMemory *> allocate(MemoryKind kind, std::size_t bytes);
    void showAllocation(TrackedMemory &allocated);
    void release(TrackedMemory &freed);

    std::stop_token haltToken() const { return halt.get_token(); }

    /// Ends the process, because it needs something that the runtime lacks.
    [[noreturn]] void refuse(Error error);
    /// `use` follows "The program", and names what the simulator lacks: "calls cudaMemcpyBatchAsync".
    [[noreturn]] void refuseUse(std::string_view use);

    template <class T>
    T require(Result<T> result)
    {
        if (!result) {
            refuse(result.error());
        }
        if constexpr (!std::is_void_v<T>) {
            return std::move(*result);
        }
    }

    void save(bool withTimeline);

    /// For a program that ends by itself.
    void conclude();

    const protocol::RunSettings settings;
    const std::filesystem::path stem; ///< Of this process's files.
    const DeviceInfo deviceInfo;      ///< All devices are alike.
    const Calibration &costs;
    std::vector<SimulatedDevice> devices;
    std::uint64_t createdStreams = 0;
    std::stop_source halt;
    Recorder recorder;
    HostCalls hostCalls;
    Streams streams;
    ProgramMemory memory;
    MemoryChecks memoryChecks;
    Habits habits;
    Modules modules;
    Launcher launcher;
    Graphs graphs;
    TextureState textures;
    LibraryState libraries;
    TracedProgram traced;
    std::map<std::pair<const void *, std::string>, MemoryBlockId> pageableBlocks; ///< For the timeline.

private:
    struct PendingOutput
    {
        Epoch epoch;
        const HostCall *launch = nullptr;
        std::string text;
    };

    /// Returns when work that is `ready` then would begin.
    double schedule(const WorkTime &work, double ready, CudaStream &stream);
    void showFinishedOutput();

    const char *m_function = "";
    const HostCall *m_call = nullptr;
    int m_device = 0;
    double m_callBegin = 0;
    std::deque<PendingOutput> m_pendingOutput;
    std::size_t m_pendingOutputBytes = 0;
};

} // namespace warpglass::runtime
