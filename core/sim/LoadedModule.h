#pragma once

#include "core/sim/decode/Lowering.h"
#include "core/sim/memory/Memory.h"

namespace warpglass::sim {

class LoadedModule;

struct LinkOptions
{
    /// Another build of the same sources. The two share their variables and the addresses of their functions,
    /// so that either can run on what the other left in memory.
    const LoadedModule *twin = nullptr;

    /// Finds a variable its place, if the module is not to.
    std::function<Result<std::unique_ptr<Allocation>>(const ptx::Variable &)> allocate;
};

/// The Module that the simulator's Device::load() returns.
class LoadedModule : public Module
{
public:
    static Result<std::unique_ptr<LoadedModule>> load(Memory &memory, const ModuleImage &image);
    static Result<std::unique_ptr<LoadedModule>>
    link(Memory &memory, std::span<const ModuleImage *const> images, const LinkOptions &options);

    Result<std::vector<std::size_t>> parameterSizes(const std::string &kernelSymbol) override;
    Result<std::unique_ptr<Allocation>> variable(const std::string &symbol) override;
    Result<LaunchOutcome> launch(const KernelCall &call, std::stop_token halt) override;

    /// Runs a kernel that was decoded for the observers, on one host thread, and then all that it has
    /// launched.
    Result<LaunchOutcome> launch(const Kernel &kernel, const KernelCall &call, const std::stop_token &halt,
                                 ObserverList observerList);

    /// The kernel as observers of these events need it. It is decoded once, and lasts as long as the module.
    Result<const Kernel *> kernel(const std::string &symbol, const Subscriptions &events = {});

    /// For those who drive a LaunchState themselves with a Scheduler.
    Result<Kernel> decode(const std::string &kernelSymbol, const LoweringOptions &options) const;
    const ptx::Program &program() const { return *m_program; }
    Memory &memory() { return m_memory; }

    /// Gives the variables the values that they had when the module was loaded.
    Result<> resetVariables();

    /// What a GPU would give each thread from now on.
    void setStackBytes(std::uint32_t bytes);

private:
    LoadedModule(Memory &memory, ptx::Program program);

    Result<> allocateVariables(const LinkOptions &options);
    Result<> initialiseVariables();
    Result<> runChildren(const LaunchState &root, const std::stop_token &halt, LaunchOutcome &total);
    Result<> initialise(std::size_t index);
    std::optional<std::uint64_t> addressOfLike(const ptx::Variable &variable) const;
    void applyResources(Kernel &kernel) const;

    Memory &m_memory;
    std::shared_ptr<const ptx::Program> m_program;
    std::vector<std::unique_ptr<Allocation>>
        m_variables;                        ///< By Program::variables; null where none is needed.
    std::vector<std::uint64_t> m_addresses; ///< Likewise.
    std::map<std::pair<std::string, Subscriptions>, Kernel> m_kernels;
    std::vector<KernelResources> m_resources;
    std::uint32_t m_stackBytes = defaultStackBytes;
};

} // namespace warpglass::sim
