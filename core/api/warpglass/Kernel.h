#pragma once

#include <warpglass/Slice.h>

#include <array>
#include <optional>
#include <string>

namespace warpglass::core {

struct Dim3
{
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;
};

struct LaunchConfig
{
    Dim3 grid{};
    Dim3 block{};
    std::uint32_t sharedBytes = 0; ///< Dynamic shared memory.
};

struct Fault
{
    std::optional<int> line; ///< A GPU gives one only for a failed assertion.
    std::string message;
    std::string header; ///< The path of the header that the line is in. Empty for the source itself.
};

struct LaunchResult
{
    /// The kernel alone. If `simulated`, it is the host's time, and says nothing about a GPU's.
    double milliseconds = 0;
    bool simulated = false;
    std::string output;     ///< Device printf.
    bool outputCut = false; ///< The kernel printed more than `output` holds.

    /// After a fault on a GPU, CUDA refuses all further work there until the process ends.
    std::optional<Fault> fault;
};

/// One argument of a launch, with enough of its type to check it. It refers to the value that it was made of.
class Argument
{
public:
    enum class Kind { Bool, Integer, Floating, Other };

    struct Element
    {
        Kind kind = Kind::Other;
        std::size_t size = 0;
    };

    /// A host's pointer or array would mean nothing to a kernel, so it does not compile.
    template <Copyable T>
        requires(!std::is_pointer_v<T> && !std::is_array_v<T> && !std::is_null_pointer_v<T>)
    Argument(const T &value)
        : m_element(elementOf<T>())
        , m_value(std::as_bytes(std::span(&value, 1)))
    {}

    template <class T>
    Argument(const Slice<T> &slice)
        : m_element(elementOf<T>())
        , m_memory(&slice.memory())
    {}

    Argument(std::nullptr_t) {}

    /// The type of the value, or of the slice's elements.
    Element element() const { return m_element; }

    /// Empty for a slice and for null.
    std::span<const std::byte> value() const { return m_value; }
    const Memory *memory() const { return m_memory; }

private:
    template <class T>
    static Element elementOf()
    {
        if constexpr (std::is_same_v<T, bool>) {
            return {Kind::Bool, sizeof(T)};
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            return {Kind::Integer, sizeof(T)};
        } else {
            return {std::is_floating_point_v<T> ? Kind::Floating : Kind::Other, sizeof(T)};
        }
    }

    Element m_element;
    std::span<const std::byte> m_value;
    const Memory *m_memory = nullptr;
};

/// A `__global__` function on a device. It keeps its module loaded.
class WARPGLASS_EXPORT Kernel
{
public:
    struct State;

    explicit Kernel(std::shared_ptr<const State> state);

    /// Runs the kernel to its end. Arguments are values, slices or nullptr, and are never converted: 2.0 for
    /// a float throws. For code that was loaded as PTX or a cubin, only their sizes can be checked.
    ///
    /// A GPU prints through the process's standard streams, so they are diverted while a kernel that uses
    /// printf or assert runs there.
    template <class... Values>
    [[nodiscard]] LaunchResult launch(const LaunchConfig &config, const Values &...values) const
    {
        return launchWith(config, std::array<Argument, sizeof...(Values)>{Argument(values)...});
    }

    [[nodiscard]] LaunchResult launchWith(const LaunchConfig &config,
                                          std::span<const Argument> arguments) const;

private:
    std::shared_ptr<const State> m_state;
};

/// Code on a device. It keeps its device open.
class WARPGLASS_EXPORT Module
{
public:
    struct State;

    explicit Module(std::shared_ptr<const State> state);

    /// By its C++ name, `extern "C"` or not. With no name, the only kernel.
    Kernel kernel(const std::string &name = {}) const;

private:
    std::shared_ptr<const State> m_state;
};

} // namespace warpglass::core
