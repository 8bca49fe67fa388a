#pragma once

#include "core/model/Device.h"
#include "core/model/Signature.h"

namespace warpglass {

struct SourceFile
{
    std::string path = "kernel.cu"; ///< Names it in diagnostics, and its folder is searched for headers.
    std::string text;               ///< UTF-8.

    bool operator==(const SourceFile &) const = default;
};

/// No source longer than this is compiled: 16 MiB.
constexpr std::size_t maxSourceBytes = 16 << 20;

enum class LanguageStandard { Cpp11 = 11, Cpp14 = 14, Cpp17 = 17, Cpp20 = 20 };

/// The most registers that a thread can have.
constexpr int mostRegisters = 255;

struct CompileOptions
{
    bool fastMath = false;
    bool debug = false; ///< -G: nothing is optimised.
    LanguageStandard standard = LanguageStandard::Cpp17;
    std::vector<std::string> defines; ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> includePaths;
    std::optional<int> maxRegisters;
    std::optional<int> stackBytes; ///< Of each thread. As with a linker's option, it goes with the code.

    /// Fails if a define, the number of registers or the stack's size cannot be right.
    Result<> check() const;

    bool operator==(const CompileOptions &) const = default;
};

/// Which instructions an architecture allows.
enum class FeatureSet : std::uint8_t {
    Baseline, ///< sm_100: those that every later GPU has too.
    Family,   ///< sm_100f: also those of the GPU's family.
    Specific, ///< sm_100a: all that this very GPU has.
};

struct Architecture
{
    Version computeCapability;
    FeatureSet features = FeatureSet::Baseline;

    bool operator==(const Architecture &) const = default;
};

/// "sm_90a".
std::string toText(Architecture architecture);

/// What the code has to run on, which decides the NVRTC to use.
struct CompileTarget
{
    Version computeCapability{9, 0};
    std::optional<Version> driver;              ///< Empty if no driver will load it.
    FeatureSet features = FeatureSet::Baseline; ///< At least these. A source that needs more gets them.

    static CompileTarget forDevice(const DeviceInfo &device, std::optional<Version> machineDriver);

    bool operator==(const CompileTarget &) const = default;
};

struct CompileRequest
{
    SourceFile source;
    CompileOptions options;
    CompileTarget target;
    std::vector<std::string> kernelNames;   ///< The kernels that will be asked for. Templates need this.
    bool disassemble = false;               ///< Asks for Compilation::sass.
    bool withDebugImage = false;            ///< Asks for Compilation::debugImage.
    std::vector<SourceFile> unsavedHeaders; ///< By canonical path. They stand in for the files on disk.

    bool operator==(const CompileRequest &) const = default;
};

enum class Severity { Note, Warning, Error };

/// "note", "warning" or "error".
std::string_view severityWord(Severity severity);

/// One edit that mends a mistake, in the file of its diagnostic. It lies within one line.
struct SourceFix
{
    std::string title; ///< "Add the semicolon".
    int line = 0;
    int column = 0; ///< Counted as a diagnostic's.
    std::string removed;
    std::string inserted;

    bool operator==(const SourceFix &) const = default;
};

struct Diagnostic
{
    Severity severity = Severity::Error;
    std::string file; ///< The source's path, a header's, or empty.
    int line = 0;     ///< From 1. 0 if it has no place.
    int column = 0;   ///< From 1, in characters. 0 if unknown.
    std::string message;
    std::string hint; ///< What the message means, in whole sentences for a beginner. May be empty.
    std::optional<SourceFix> fix; ///< Set only where there is just one way to mend it.

    bool operator==(const Diagnostic &) const = default;
};

/// The bytes from `begin` up to `end` of a source's text.
struct TextRange
{
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TextRange &) const = default;
};

/// How the host code works a launch out from values that it also passes to the kernel, as formulas of the
/// kernel's parameters: "trunc((n + 255) / 256)". One that would name no parameter is empty.
struct LaunchFormulas
{
    std::string grid;
    std::string block;
    std::string shared;
    std::vector<std::string> arguments; ///< One for each parameter.

    /// Parameters that come from the same values as the grid, though no formula leads from them to it.
    std::vector<std::string> tiedToGrid;

    bool operator==(const LaunchFormulas &) const = default;
};

/// A `kernel<<<grid, block, shared>>>(arguments)` in the host code. What is not constant there is empty.
struct LaunchSite
{
    std::string kernel; ///< The name of one of the compilation's kernels.
    int line = 0;       ///< 0 if it is in a header.
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::optional<std::uint32_t> sharedBytes;
    std::vector<std::string> arguments; ///< One for each parameter: a number that suits it, or "".
    LaunchFormulas formulas;

    bool operator==(const LaunchSite &) const = default;
};

/// A `__global__` template. It is a kernel once it is named with arguments, by a request or a launch site.
struct KernelTemplate
{
    std::string name;       ///< "gemm::tiled".
    int line = 0;           ///< 0 if it is in a header.
    std::string parameters; ///< "typename T, int Tile = 16".
    std::string arguments;  ///< "float, 32", from the first launch site that resolves. Else empty.
};

/// A cubin's machine code, as `nvdisasm` prints it.
struct Disassembly
{
    std::string text;
    std::vector<int> sourceLines; ///< For each line of the text, the source's line, or 0.
    std::string whyMissing;       ///< If it was asked for and there is no text.
};

/// What the compiler made of a source. Compile errors are part of it, not a failure to get it.
struct Compilation
{
    bool succeeded = false;
    std::vector<Diagnostic> diagnostics;
    ModuleImage image;
    std::optional<ModuleImage> debugImage; ///< The PTX of a `-G` build. Some code only compiles optimised.
    std::vector<KernelInfo> kernels;       ///< In the order of the source.
    std::vector<VariableInfo> variables;
    std::vector<std::pair<std::string, std::string>>
        instantiations;        ///< Template-ids asked for, and their symbols.
    Version compiler;          ///< The NVRTC that was used.
    Architecture architecture; ///< What it compiled for.

    // These three are there even if it did not succeed.
    bool definesMain = false;
    std::vector<TextRange> hostCode; ///< What was left out of the source, in order.
    std::vector<KernelTemplate> templates;

    std::vector<LaunchSite> launches; ///< In the order that the host code reaches them.
    std::vector<int> ptxSourceLines;  ///< For each line of the PTX, the source's line, or 0.
    Disassembly sass;

    /// The source and then the user's headers as they were compiled, with spaces in place of host code.
    std::vector<SourceFile> deviceFiles;

    /// The first compile error as an Error, if it did not succeed.
    Result<> check() const;

    /// By C++ name or by symbol. An empty name means the only kernel.
    Result<const KernelInfo *> findKernel(std::string_view name) const;
    /// As the source has it, or else the symbol itself.
    std::string nameOfKernel(const std::string &symbol) const;
};

/// An installed NVRTC.
struct CompilerInfo
{
    Version version;
    std::string path;
};

} // namespace warpglass
