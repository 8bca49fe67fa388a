#pragma once

#include <warpglass/Export.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpglass::core {

struct CompileOptions
{
    enum class Standard { Cpp11 = 11, Cpp14 = 14, Cpp17 = 17, Cpp20 = 20 };

    bool fastMath = false;
    Standard standard = Standard::Cpp17;
    std::vector<std::string> defines{}; ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> includePaths{};
    std::optional<int> maxRegisters{};
    std::vector<std::string> templateKernels{}; ///< Those to instantiate, such as "scale<float>".
    std::optional<int> stackBytes{};            ///< Of each thread, for deep recursion. A GPU gives 1,024.
};

struct Diagnostic
{
    enum class Severity { Note, Warning, Error };

    Severity severity = Severity::Error;
    std::string file;
    int line = 0; ///< From 1, as is the column. 0 if it has none.
    int column = 0;
    std::string message;
};

/// A parameter, or a field of a struct, as the device lays it out.
struct Declaration
{
    std::string name;
    std::string type;       ///< "const float *".
    std::size_t offset = 0; ///< Of a field, in its struct.
    std::size_t size = 0;
    std::size_t padding = 0; ///< The bytes of a struct that belong to no field.
    std::vector<Declaration> fields;
    std::vector<Declaration> element; ///< For a pointer or an array, one unnamed entry: what it holds.
};

struct Signature
{
    std::string name; ///< "physics::drift".
    std::vector<Declaration> parameters;
};

/// What the compiler made of a source, whether or not it compiled.
class WARPGLASS_EXPORT Program
{
public:
    struct State;

    explicit Program(std::shared_ptr<const State> state);

    bool succeeded() const;
    std::vector<Diagnostic> diagnostics() const;
    std::vector<Signature> kernels() const;
    const std::string &ptx() const;
    std::span<const std::byte> cubin() const;

    const State &state() const { return *m_state; }

private:
    std::shared_ptr<const State> m_state;
};

} // namespace warpglass::core
