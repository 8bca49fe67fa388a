#include "core/compile/Compiler.h"

#include "core/base/Containers.h"
#include "core/compile/DebugBuilds.h"
#include "core/compile/OmittedKernels.h"
#include "core/compile/Text.h"
#include "core/compile/hints/Hints.h"
#include "core/compile/nvrtc/HeaderCache.h"
#include "core/compile/nvrtc/Log.h"
#include "core/compile/nvrtc/Options.h"
#include "core/compile/reflect/Disassembly.h"
#include "core/compile/reflect/Reflection.h"
#include "core/compile/source/Headers.h"
#include "core/compile/source/Reconcile.h"
#include "core/compile/source/Rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpglass::compile {
namespace {

constexpr Version firstWithMinimal{12, 4};
constexpr std::string_view noDeviceRuntime =
    "it needs the device runtime, and there is no libcudadevrt.a beside NVRTC";

bool hasErrorSaying(const Compilation &compilation, std::string_view words)
{
    return std::ranges::any_of(compilation.diagnostics, [&](const Diagnostic &diagnostic) {
        return diagnostic.severity == Severity::Error && contains(diagnostic.message, words);
    });
}

void setFiles(BuildInput &input, const std::vector<SourceFile> &files)
{
    input.source = files.front();
    input.headers = standInHeaders();
    input.headers.insert(input.headers.end(), files.begin() + 1, files.end());
}

/// What one compile leaves to make the next quicker.
struct CompileCaches
{
    HeaderCache headers;
    std::string signatureKey;
    Signatures signatures;
};

/// One way of building a request, and what came of it.
struct BuildAttempt
{
    Toolchain toolchain;
    Compilation compilation;
    bool failedInAssembler = false; ///< The source is valid C++, and `ptxas` refused what was made of it.
    bool needsLinking = false; ///< It calls the device runtime, which the driver needs and the toolkit lacks.
};

std::ptrdiff_t errorCountOf(const BuildAttempt &attempt)
{
    return std::ranges::count(attempt.compilation.diagnostics, Severity::Error, &Diagnostic::severity);
}

/// One request, with the NVRTC that suits it.
class CompileJob
{
public:
    CompileJob(const CompileRequest &request, const Toolchain &toolchain, const PreparedSource &prepared,
               CompileCaches &caches)
        : m_request(request)
        , m_toolchain(toolchain)
        , m_prepared(prepared)
        , m_caches(caches)
    {}

    BuildAttempt attempt()
    {
        Compilation result =
            m_prepared.files.empty() ? Compilation{.diagnostics = m_prepared.diagnostics} : run();
        result.image.sourceName = m_request.source.path;
        result.image.headerNames = mapped(m_prepared.files | std::views::drop(1), &SourceFile::path);
        if (result.debugImage) {
            result.debugImage->headerNames = result.image.headerNames;
        }
        result.image.maxRegisters = m_request.options.maxRegisters;
        result.compiler = m_toolchain.nvrtc.installation().version;
        result.architecture = m_toolchain.architecture();
        result.templates = m_prepared.templates;
        result.launches = matchLaunches(m_prepared, result);
        return {m_toolchain, std::move(result), m_failedInAssembler, m_needsLinking};
    }

    /// The first error of the optimised build alone, without its place.
    std::optional<std::string> firstError() const
    {
        const BuildInput input = forProduct(preparedInput(), m_request.options);
        const BuildOutput output = buildProduct(input, true);
        if (output.succeeded) {
            return std::nullopt;
        }
        const std::vector<Diagnostic> diagnostics = readFailure(output.log, input);
        return findBy(diagnostics, Severity::Error, &Diagnostic::severity)->message;
    }

private:
    Compilation run()
    {
        BuildInput input = preparedInput();
        Compilation compilation = build(input);
        const std::vector<std::string> askedFor = plainInput().nameExpressions;
        if (input.nameExpressions != askedFor && hasErrorSaying(compilation, "cannot instantiate")) {
            input.nameExpressions = askedFor; // A launch site was misread.
            compilation = build(input);
        }
        if (hasErrorSaying(compilation, "kernel launch")
            || hasErrorSaying(compilation, "separate compilation")
            || hasErrorSaying(compilation, "identifier \"cuda")) {
            compilation = buildForLinking(input);
        }
        // The pass reads C++ without knowing what names mean. It must never cost a file that NVRTC takes as
        // it is.
        if (!compilation.succeeded && !m_prepared.hostCode.empty()
            && !m_prepared.hostFunctions.contains("main")) {
            if (Compilation untouched = build(plainInput(), false); untouched.succeeded) {
                untouched.deviceFiles = {m_request.source};
                return untouched;
            }
        }
        addSourceFacts(m_prepared, compilation);
        return compilation;
    }

    Compilation buildForLinking(BuildInput input)
    {
        input.options.insert(input.options.end(), {"-rdc=true", "--pre-include=cuda_device_runtime_api.h"});
        Compilation compilation = build(input);
        if (compilation.succeeded && m_request.target.driver) {
            compilation.image.deviceRuntime = readDeviceRuntime(m_toolchain.nvrtc.installation());
            m_needsLinking = compilation.image.deviceRuntime.empty();
        }
        if (m_needsLinking) {
            compilation.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .message = fmt::format("only the simulator can run this: {}", noDeviceRuntime)});
        }
        // It is the linker that would size the stack.
        for (KernelResources &kernel : compilation.image.resources) {
            kernel.calleeFrameBytes.clear();
        }
        return compilation;
    }

    BuildInput plainInput() const
    {
        BuildInput input{m_request.source, standInHeaders(), commonOptions(m_request, m_toolchain)};
        for (const std::string &name : m_request.kernelNames) {
            if (trimmed(name).ends_with('>')) {
                addOnce(input.nameExpressions, name);
            }
        }
        return input;
    }

    /// What the pass made, with the templates that are asked for and then those that are launched.
    BuildInput preparedInput() const
    {
        BuildInput input = plainInput();
        setFiles(input, m_prepared.files);
        // What is left without an execution space is constexpr, or a constant, that device code uses.
        input.options.emplace_back("-default-device");
        input.options.push_back(fmt::format("-D{}=constexpr", shortConstexpr));
        for (const std::string &standIn : m_prepared.standIns) {
            input.options.push_back("--pre-include=" + standIn);
        }
        for (const std::string &name : m_prepared.launchedInstances) {
            addOnce(input.nameExpressions, name);
        }
        return input;
    }

    /// All that the signatures depend on. It stays the same while only kernels' bodies are edited.
    std::string signatureKey(const BuildInput &input) const
    {
        std::string key = fmt::format("{} {} {}", toText(m_toolchain.nvrtc.installation().version),
                                      fmt::join(input.options, " "), fmt::join(input.nameExpressions, " "));
        for (const SourceFile &file : m_prepared.filesWithEmptyKernels) {
            key += '\n' + file.path;
            for (const std::string_view line : linesOf(file.text)) {
                key.append(trimmed(line).empty() ? "" : "\n").append(trimmed(line));
            }
        }
        return key;
    }

    /// NVRTC spends a sixth of a small kernel's time on declaring textures and the runtime's types, which
    /// -minimal leaves out. Errors are always those of a full build, and so is code that is to be checked,
    /// since it could tell by the macros that its -G build is another.
    BuildOutput buildProduct(const BuildInput &input, bool isPrepared) const
    {
        const Nvrtc &nvrtc = m_toolchain.nvrtc;
        const bool mayDoWithLess = isPrepared && !m_request.withDebugImage
                                   && nvrtc.installation().version >= firstWithMinimal
                                   && !m_prepared.mayUseToolkit();
        if (mayDoWithLess) {
            BuildInput minimal = input;
            minimal.options.emplace_back("-minimal");
            if (BuildOutput output = nvrtc.build(minimal); output.succeeded) {
                return output;
            }
        }
        return nvrtc.build(input);
    }

    Compilation build(const BuildInput &input, bool isPrepared = true)
    {
        const Nvrtc &nvrtc = m_toolchain.nvrtc;
        BuildInput productInput = forProduct(input, m_request.options);
        BuildInput debugInput = input;
        debugInput.options.emplace_back("-G");
        if (isPrepared) {
            m_caches.headers.apply(m_prepared.heavyHeaders, nvrtc.installation().version,
                                   {&productInput, &debugInput});
        }
        const std::string key = isPrepared ? signatureKey(input) : "";
        const bool mayReuse = isPrepared && key == m_caches.signatureKey;
        const DebugBuilds debugBuilds(nvrtc, debugInput, !mayReuse, m_request.withDebugImage);
        BuildOutput product = buildProduct(productInput, isPrepared);
        if (!product.succeeded) {
            m_failedInAssembler |= isPrepared && reachedAssembler(product.log);
            return {.diagnostics = readFailure(product.log, input)};
        }

        PtxSummary summary = summarizePtx(product.ptx, input);
        if (!mayReuse || !m_caches.signatures.describe(summary)) {
            BuildOutput debug = debugBuilds.plain();
            if (!debug.succeeded && isPrepared) {
                // Some code is only valid once it is optimised, such as a call in a branch that is never
                // taken.
                setFiles(debugInput, m_prepared.filesWithEmptyKernels);
                debug = nvrtc.build(debugInput);
            }
            if (!debug.succeeded) {
                return {.diagnostics = readFailure(debug.log, input)};
            }
            m_caches.signatures = readSignatures(nvrtc, debugInput, std::move(debug.cubin), summary);
            m_caches.signatureKey = key;
        }
        if (!m_caches.signatures.describe(summary)) {
            return {.diagnostics = readFailure("its debug information leaves out a kernel", input)};
        }

        Compilation compilation{.succeeded = true, .diagnostics = readDiagnostics(product.log, input)};
        for (std::size_t index = 0; index < input.nameExpressions.size(); ++index) {
            compilation.instantiations.emplace_back(input.nameExpressions[index],
                                                    product.loweredNames[index]);
        }
        if (!m_toolchain.fit.cubinRuns) {
            product.cubin.clear();
        }
        compilation.image.stackBytes = m_request.options.stackBytes;
        reflect(std::move(product), std::move(summary), m_caches.signatures, compilation);
        if (m_request.withDebugImage) {
            debugBuilds.addImageTo(compilation);
            declarePointers(m_prepared.restrictParameters, compilation);
        }
        return compilation;
    }

    const CompileRequest &m_request;
    const Toolchain &m_toolchain;
    const PreparedSource &m_prepared;
    CompileCaches &m_caches;
    bool m_failedInAssembler = false;
    bool m_needsLinking = false;
};

PreparedSource prepareFor(const CompileRequest &request, const Toolchain &toolchain,
                          const Names &omitted = {})
{
    return prepare(request.source,
                   {predefinedMacros(request, toolchain), request.options.includePaths,
                    toolchain.nvrtc.installation().includeFolders, request.unsavedHeaders},
                   request.kernelNames, omitted);
}

/// Tries a failed build again with all the instructions that the target has, such as sm_90a's.
BuildAttempt withFullestFeatures(BuildAttempt failed, const CompileRequest &request, CompileCaches &caches)
{
    Toolchain fullest = failed.toolchain;
    fullest.features = fullestFeatures(fullest, request.target);
    if (fullest.features <= failed.toolchain.features) {
        return failed;
    }
    BuildAttempt second = CompileJob(request, fullest, prepareFor(request, fullest), caches).attempt();
    return errorCountOf(second) < errorCountOf(failed) ? std::move(second) : std::move(failed);
}

/// Leaves out the kernels that keep the module from being built or loaded, if that saves any other.
BuildAttempt withOmissions(BuildAttempt whole, const CompileRequest &request, const PreparedSource &prepared,
                           CompileCaches &caches)
{
    OmittedKernels omissions = findOmissions(prepared.kernels, [&](const Names &omitted) {
        const PreparedSource part = prepareFor(request, whole.toolchain, omitted);
        return part.files.empty() ? "" : CompileJob(request, whole.toolchain, part, caches).firstError();
    });
    if (omissions.empty()) {
        return whole;
    }
    const auto names = std::views::keys(omissions);
    const PreparedSource part = prepareFor(request, whole.toolchain, Names(names.begin(), names.end()));
    BuildAttempt rest = CompileJob(request, whole.toolchain, part, caches).attempt();
    if (whole.needsLinking) {
        for (auto &[kernel, message] : omissions) {
            message = noDeviceRuntime;
        }
    }
    markOmitted(omissions, whole.needsLinking ? ErrorCode::Unsupported : ErrorCode::CompileError,
                rest.compilation);
    return rest.compilation.succeeded ? std::move(rest) : std::move(whole);
}

Compilation compilePrepared(const CompileRequest &request, const Toolchain &toolchain,
                            const PreparedSource &prepared, CompileCaches &caches)
{
    BuildAttempt best = CompileJob(request, toolchain, prepared, caches).attempt();
    if (!best.compilation.succeeded
        && (best.failedInAssembler || std::ranges::any_of(prepared.files, testsFeatures))) {
        best = withFullestFeatures(std::move(best), request, caches);
    }
    if (best.compilation.succeeded ? best.needsLinking : best.failedInAssembler) {
        best = withOmissions(std::move(best), request, prepared, caches);
    }
    return std::move(best.compilation);
}

} // namespace

Result<std::vector<CompilerInfo>> installedCompilers()
{
    const auto installations = findInstallations();
    WARPGLASS_TRY(installations);
    return mapped(*installations,
                  [](const Installation &each) { return CompilerInfo{each.version, each.library}; });
}

struct Compiler::State
{
    CompileCaches caches;
    std::optional<std::pair<CompileTarget, Toolchain>> toolchain; ///< Looking for one takes milliseconds.
    std::optional<CompileRequest> lastRequest;
    std::vector<SourceFile> lastFiles; ///< With the user's headers as they were then.
    Compilation lastResult;
};

Compiler::Compiler()
    : m_state(std::make_unique<State>())
{
    platform::ScratchFolder::removeAbandoned();
}

Compiler::~Compiler() = default;

Result<Compilation> Compiler::compile(const CompileRequest &request)
{
    WARPGLASS_TRY(checkRequest(request));
    if (!m_state->toolchain || m_state->toolchain->first != request.target) {
        const auto chosen = chooseToolchain(request.target);
        WARPGLASS_TRY(chosen);
        m_state->toolchain.emplace(request.target, *chosen);
    }
    const Toolchain &toolchain = m_state->toolchain->second;
    const PreparedSource prepared = prepareFor(request, toolchain);

    CompileRequest key = request;
    key.disassemble = false;
    Compilation &result = m_state->lastResult;
    if (m_state->lastRequest != key || m_state->lastFiles != prepared.files || prepared.files.empty()) {
        result = compilePrepared(request, toolchain, prepared, m_state->caches);
        addHints(result.diagnostics, SourceReading::DeviceCode, [&](const std::string &path) {
            const SourceFile *header = findBy(prepared.files, path, &SourceFile::path);
            return header && path != request.source.path ? *header : request.source;
        });
        m_state->lastRequest = std::move(key);
        m_state->lastFiles = prepared.files;
    }
    Compilation answer = result;
    if (request.disassemble && answer.succeeded) {
        answer.sass = disassemble(answer.image);
    }
    return answer;
}

} // namespace warpglass::compile
