#include "core/nvcc/UnitReflection.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/hints/Hints.h"
#include "core/compile/nvrtc/Log.h"
#include "core/compile/reflect/DebugInfo.h"
#include "core/compile/reflect/PtxDwarf.h"
#include "core/compile/reflect/Reflection.h"
#include "core/compile/source/Prepare.h"
#include "core/platform/FileReader.h"

namespace warpglass::nvcc {
namespace {

std::string normalPath(std::string_view path)
{
    return (std::filesystem::current_path() / path).lexically_normal();
}

/// nvcc spells a file as its include did, with any `..` in it.
std::string withNormalPaths(std::string ptx)
{
    constexpr std::string_view directive = "\t.file\t";
    for (std::size_t at = ptx.find(directive); at != std::string::npos; at = ptx.find(directive, at + 1)) {
        const std::size_t begin = ptx.find('"', at) + 1;
        const std::size_t length = ptx.find('"', begin) - begin;
        ptx.replace(begin, length, normalPath(std::string_view(ptx).substr(begin, length)));
    }
    return ptx;
}

/// The parameters of Thrust's and CUB's kernels are vast templates, and no user's names.
bool isLibraryKernel(std::string_view symbol)
{
    return compile::startsWithAny(symbol, {"_ZN3cub", "_ZN6thrust"});
}

compile::Signatures signaturesOf(const compile::PtxSummary &summary, const std::vector<std::byte> &dwarf)
{
    std::vector<std::string> symbols = mapped(summary.kernels, &KernelInfo::symbol);
    std::erase_if(symbols, isLibraryKernel);
    compile::DebugInfo info = compile::readDebugInfo(dwarf, symbols);
    compile::Signatures signatures{std::move(info.parameters)};
    for (const KernelInfo &kernel : summary.kernels) {
        signatures.parameters.try_emplace(kernel.symbol);
    }
    for (compile::DeclaredVariable &variable : info.variables) {
        signatures.variables.push_back(std::move(variable.info));
    }
    return signatures;
}

void addDebugImage(std::string ptx, std::vector<std::byte> dwarf, const CompileOptions &options,
                   Compilation &compilation)
{
    ModuleImage &image = compilation.debugImage.emplace();
    image.ptx = withNormalPaths(std::move(ptx));
    image.sourceName = compilation.image.sourceName;
    image.headerNames = compilation.image.headerNames;
    image.variables = compile::readFunctionVariables(std::move(dwarf));
    for (const KernelResources &kernel : compilation.image.resources) {
        image.resources.push_back({.symbol = kernel.symbol, .registers = kernel.registers});
    }
    const SourceFile source{image.sourceName,
                            platform::readFile(image.sourceName, maxSourceBytes).value_or("")};
    compile::PreprocessorEnvironment environment{options.defines, options.includePaths};
    environment.defines.emplace_back("__CUDACC__=1");
    compile::declarePointers(compile::prepare(source, environment, {}).restrictParameters, compilation);
}

/// Reads "file:3:7: error: message".
std::optional<Diagnostic> hostErrorIn(std::string_view line)
{
    const std::size_t label = std::min(line.find(": error: "), line.find(": fatal error: "));
    const std::size_t colon = line.find(':');
    const auto number = compile::leadingNumber(line.substr(colon + 1));
    if (label == std::string_view::npos || colon == label || !number) {
        return std::nullopt;
    }
    return Diagnostic{.file = std::string(line.substr(0, colon)),
                      .line = *number,
                      .message = std::string(line.substr(line.find(": ", label + 1) + 2))};
}

} // namespace

Compilation compilationOf(UnitOutput output, const CompileOptions &options)
{
    Compilation compilation{.succeeded = true, .diagnostics = diagnosticsIn(output.log)};
    compilation.image.sourceName = output.files.front();
    compilation.image.headerNames = output.files;
    compile::PtxSummary summary;
    for (const auto &[symbol, resources] : compile::readResources(output.log)) {
        summary.kernels.push_back({.symbol = symbol});
    }
    compile::PtxDwarf dwarf(output.debugPtx);
    const compile::Signatures signatures = signaturesOf(summary, dwarf.image());
    compile::reflect({.log = output.log, .ptx = withNormalPaths(std::move(output.ptx))}, std::move(summary),
                     signatures, compilation);
    if (!output.debugPtx.empty()) {
        addDebugImage(std::move(output.debugPtx), std::move(dwarf.image()), options, compilation);
    }
    return compilation;
}

std::vector<Diagnostic> diagnosticsIn(const std::string &log)
{
    std::vector<Diagnostic> diagnostics;
    std::vector<Diagnostic> found = compile::readAllDiagnostics(log);
    for (const std::string_view line : compile::linesOf(log)) {
        if (auto error = hostErrorIn(line)) {
            found.push_back(std::move(*error));
        }
    }
    // The front end runs once for the host and once for the device.
    for (Diagnostic &diagnostic : found) {
        diagnostic.file = diagnostic.file.empty() ? "" : normalPath(diagnostic.file);
        addOnce(diagnostics, std::move(diagnostic));
    }
    addHints(diagnostics, compile::SourceReading::WholeProgram, [](const std::string &path) {
        return SourceFile{path, platform::readFile(path, maxSourceBytes).value_or("")};
    });
    return diagnostics;
}

} // namespace warpglass::nvcc
