#pragma once

#include "core/base/Error.h"
#include "core/model/DeviceInfo.h"
#include "core/model/Launch.h"
#include "core/model/TensorMap.h"
#include "core/model/Texture.h"

#include <cstddef>
#include <memory>
#include <span>
#include <stop_token>
#include <variant>

namespace warpglass {

/// A pointer as a kernel sees it. It means nothing on the host.
enum class DeviceAddress : std::uint64_t { Null = 0 };

/// Memory on a device, freed with this object. It must not outlive the Device or Module that made it.
class Allocation
{
public:
    virtual ~Allocation() = default;

    virtual DeviceAddress address() const = 0;
    virtual std::size_t size() const = 0;

    /// Copies into, or out of, the start of the allocation. The span is at most size() long.
    virtual Result<> write(std::span<const std::byte> from) = 0;
    virtual Result<> read(std::span<std::byte> to) const = 0;
};

struct AllocationRequest
{
    std::size_t bytes = 0;
    std::string name;             ///< What findings call it.
    std::size_t elementBytes = 1; ///< Lets findings give an index, not a byte offset.

    /// Optional: `bytes` of page-aligned host memory that outlive the allocation. A device that computes
    /// on the host works in it directly, which makes reading into it free. A GPU ignores it.
    std::span<std::byte> hostStorage;
};

/// A way for a kernel to reach a buffer, other than a pointer.
using BufferView = std::variant<TextureView, TensorMap>;

/// A BufferView of one allocation, which it must not outlive.
class DeviceView
{
public:
    virtual ~DeviceView() = default;

    /// What a kernel takes as its argument.
    virtual std::vector<std::byte> argument() const = 0;

    /// A GPU keeps an array's texels in memory of their own. These copy them there before a launch, and what
    /// a surface's launch has written back afterwards.
    virtual Result<> refresh() { return {}; }
    virtual Result<> writeBack() { return {}; }
};

/// What an array is made of. A variable that is no array is its own only element.
struct ArrayLayout
{
    std::uint32_t elementBytes = 0;     ///< Of the innermost elements. 0 if only the accesses can tell.
    std::vector<std::uint32_t> extents; ///< Outermost first.
};

/// A variable that a function keeps in memory.
struct LocalDeclaration
{
    std::string name;
    std::uint32_t offset = 0; ///< In the one array that PTX has for all of a function's local memory.
    std::uint32_t bytes = 0;
    ArrayLayout layout;
};

/// A kernel's pointer parameter.
struct PointerDeclaration
{
    std::string name;
    std::uint32_t parameter = 0; ///< Its place among all the parameters.
    bool isRestrict = false;
};

/// What the source says about the variables of one function.
struct FunctionVariables
{
    std::string symbol;
    std::vector<LocalDeclaration> locals; ///< Only a `-G` build has them all in memory.
    std::vector<LocalDeclaration> shared; ///< These have no offset.
    std::vector<std::pair<std::string, std::string>>
        registers;                            ///< PTX's name, and the variable that it holds.
    std::vector<PointerDeclaration> pointers; ///< Only if one of them is `__restrict__`.
};

/// What a GPU gives each thread, unless the host asks for more.
constexpr std::uint32_t defaultStackBytes = 1024;

/// A thread has 512 KiB of local memory, of which the driver keeps a little.
constexpr std::uint32_t mostStackBytes = 511 * 1024;

/// What a kernel's machine code takes on a GPU, which its PTX does not tell.
struct KernelResources
{
    std::string symbol;
    std::uint32_t registers = 0;
    std::uint32_t frameBytes = 0;       ///< The kernel's own stack frame.
    std::uint32_t staticStackBytes = 0; ///< As much as the compiler can foresee. A GPU grants it unasked.
    std::vector<std::pair<std::string, std::uint32_t>> calleeFrameBytes; ///< By symbol. Others have no frame.
};

/// Compiled code. A GPU prefers the cubin; the simulator needs the PTX.
struct ModuleImage
{
    std::string ptx;
    std::vector<std::byte> cubin;
    std::string sourceName;          ///< The user's file, as compiled.
    std::optional<int> maxRegisters; ///< The cap that the cubin was made with. PTX does not record it.
    std::vector<FunctionVariables> variables; ///< Only with CompileRequest::withDebugImage.
    std::optional<std::uint32_t> stackBytes;  ///< For each thread, in place of the default.
    std::vector<KernelResources> resources;   ///< Empty unless it was compiled from source.
    std::vector<std::string>
        headerNames; ///< The user's own. Only these and the source have lines in findings.

    /// libcudadevrt.a, if the code calls it and a GPU is to run it. The code is then relocatable.
    std::string deviceRuntime;

    /// Unknown unless the file is the source or one of the headers.
    SourceLocation locationOf(const std::string &file, int line) const;
};

/// Code loaded on a device, with its variables. It must not outlive its Device.
class Module
{
public:
    virtual ~Module() = default;

    /// The size of each of a kernel's parameters. Fails if there is no such kernel, or if this device
    /// cannot run it.
    virtual Result<std::vector<std::size_t>> parameterSizes(const std::string &kernelSymbol) = 0;

    /// A view of a `__constant__` or `__device__` variable, which the module goes on owning.
    virtual Result<std::unique_ptr<Allocation>> variable(const std::string &symbol) = 0;

    /// Runs a kernel to its end. The caller has checked the shape against the device's limits.
    /// The simulator honours `halt`; a GPU cannot, and only the end of its process stops it.
    virtual Result<LaunchOutcome> launch(const KernelCall &call, std::stop_token halt) = 0;
};

/// A real GPU or the simulator. One thread at a time may use a device and what it made.
class Device
{
public:
    virtual ~Device() = default;

    virtual const DeviceInfo &info() const = 0;
    virtual Result<std::uint64_t> freeMemory() const = 0;

    /// The contents are unspecified until written.
    virtual Result<std::unique_ptr<Allocation>> allocate(const AllocationRequest &request) = 0;
    virtual Result<std::unique_ptr<Module>> load(const ModuleImage &image) = 0;

    /// The view has to be valid, and to fit the allocation.
    virtual Result<std::unique_ptr<DeviceView>> createView(const BufferView &view,
                                                           const Allocation &allocation) = 0;
};

} // namespace warpglass
