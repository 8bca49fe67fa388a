#include "core/tools/export/HostProgram.h"

#include "core/data/files/DataFiles.h"
#include "core/data/files/Files.h"
#include "core/experiment/Views.h"
#include "core/tools/export/DeviceCode.h"
#include "core/tools/export/HostData.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace warpglass::tools {
namespace {

using Helper = HostHelpers::Helper;

std::string buildCommand(const CompileOptions &options, Architecture architecture,
                         const CppSpelling &spelling, const std::string &name)
{
    const int standard =
        std::max(static_cast<int>(options.standard), static_cast<int>(LanguageStandard::Cpp14));
    // -arch=sm_90a would make PTX for plain sm_90 as well, which lacks the instructions.
    const std::string target =
        architecture.features == FeatureSet::Baseline
            ? "-arch=native"
            : fmt::format("-gencode arch=compute_{0},code=sm_{0}", toText(architecture).substr(3));
    std::string command = fmt::format("nvcc {} -std=c++{}", target, standard);
    command += options.fastMath ? " --use_fast_math" : "";
    command += options.debug ? " -G" : "";
    command += options.maxRegisters ? fmt::format(" -maxrregcount={}", *options.maxRegisters) : "";
    command += spelling.mentions("std") ? " --expt-relaxed-constexpr" : "";
    return fmt::format("{} {} -o {}", command, name, std::filesystem::path(name).stem().string());
}

/// What the compiler that Warpglass uses has built in, or stands in for.
std::string preamble(const CompileOptions &options, Architecture architecture, const CppSpelling &spelling,
                     const std::string &name)
{
    std::string text = fmt::format(
        "// A standalone CUDA program, exported by Warpglass. Build it with:\n//   {}\n"
        "// It prints the start of each buffer. Given a folder, it also saves them there as NAME.bin.\n\n",
        buildCommand(options, architecture, spelling, name));
    for (const char *header : {"algorithm", "cassert", "cfloat", "climits", "cmath", "cstdint", "cstdio",
                               "cstdlib", "cstring", "limits", "type_traits", "cuda_runtime.h"}) {
        text += fmt::format("#include <{}>\n", header);
    }
    const std::initializer_list<std::pair<const char *, std::vector<const char *>>> headersByName{
        {"array", {"array"}},
        {"cuda_fp16.h", {"half", "__half", "half2", "__half2"}},
        {"cuda_bf16.h", {"nv_bfloat16", "__nv_bfloat16", "nv_bfloat162", "__nv_bfloat162"}},
    };
    for (const auto &[header, names] : headersByName) {
        if (std::ranges::any_of(names, [&spelling](const char *used) { return spelling.mentions(used); })) {
            text += fmt::format("#include <{}>\n", header);
        }
    }
    for (const std::string &define : options.defines) {
        const std::size_t sign = define.find('=');
        text += fmt::format("#define {} {}\n", define.substr(0, sign),
                            sign == std::string::npos ? "1" : define.substr(sign + 1));
    }
    return text + '\n';
}

std::vector<ExportedBuffer> hostBuffersOf(const Job &job, const CppSpelling &spelling)
{
    std::vector<ExportedBuffer> buffers;
    std::set<std::string> stems;
    for (const JobBuffer &buffer : job.buffers) {
        const Buffer &input = buffer.input;
        std::string stem = input.name.substr(input.name.starts_with("d_") ? 2 : 0);
        while (!stems.insert(spelling.local("h_" + stem)).second) {
            stem += '2';
        }
        std::string type = CppSpelling::type(input.element);
        type = input.element.kind == TypeKind::Array ? fmt::format("std::remove_cv_t<{}>", type) : type;
        buffers.push_back(
            {&buffer, type, spelling.local("h_" + stem),
             buffer.variableSymbol.empty() ? spelling.local("d_" + stem) : CppSpelling::entity(input.name),
             fmt::format("{} * sizeof({})", input.count(), type)});
    }
    return buffers;
}

class MainWriter
{
public:
    MainWriter(const Compilation &compilation, const Job &job, const CppSpelling &spelling)
        : m_compilation(compilation)
        , m_job(job)
        , m_spelling(spelling)
        , m_buffers(hostBuffersOf(job, spelling))
        , m_helpers(spelling)
        , m_data(m_code, spelling, m_helpers, m_buffers)
    {}

    Result<> write(const std::string &name, HostProgram &program)
    {
        m_code.line("int main(int argc, char **argv)");
        m_code.line("{");
        for (const std::string &space : m_spelling.namespaces()) {
            m_code.line("using namespace {};", space);
        }
        makeInputs(name);
        copyIn();
        WARPGLASS_TRY(launchAll());
        copyBack();
        release();
        m_code.line("}");
        program.hostCode =
            fmt::format("// ---- Host code ----\n\n{}{}{}{}{}", m_helpers.text(), m_data.tableDeclarations,
                        m_data.tableDeclarations.empty() ? "" : "\n", m_code.text(), m_data.tables);
        program.dataFiles = m_data.files;
        return {};
    }

private:
    template <class... Values>
    void checked(fmt::format_string<Values...> call, Values &&...values)
    {
        m_code.line("{}({});", m_helpers.use(Helper::Check),
                    fmt::format(call, std::forward<Values>(values)...));
    }

    static bool isVariable(const ExportedBuffer &buffer) { return !buffer.buffer->variableSymbol.empty(); }

    void makeInputs(const std::string &name)
    {
        m_code.step("1. Make the inputs in the host's memory.");
        for (const ExportedBuffer &buffer : m_buffers) {
            m_code.line("{0} *{1} = {2}<{0}>({3});", buffer.type, buffer.host,
                        m_helpers.use(Helper::Allocate), buffer.buffer->input.count());
            m_data.fill(buffer, name);
        }
    }

    void copyIn()
    {
        m_code.step("2. Allocate the GPU's memory, and copy the inputs there.");
        for (const ExportedBuffer &buffer : m_buffers) {
            if (!isVariable(buffer)) {
                m_code.line("{} *{} = nullptr;", buffer.type, buffer.device);
                checked("cudaMalloc(&{}, {})", buffer.device, buffer.bytes);
            }
        }
        for (const ExportedBuffer &buffer : m_buffers) {
            const Type &element = buffer.buffer->input.element;
            for (const PointerSlot &slot : buffer.buffer->pointers) {
                m_data.assignPointer(fmt::format("{}[{}]", buffer.host, slot.at / element.size), element,
                                     slot.at % element.size, slot);
            }
            if (buffer.buffer->input.isAllUnset()) {
                continue;
            }
            if (!isVariable(buffer)) {
                checked("cudaMemcpy({}, {}, {}, cudaMemcpyHostToDevice)", buffer.device, buffer.host,
                        buffer.bytes);
            } else if (!buffer.buffer->keepsInitialValue) {
                checked("cudaMemcpyToSymbol({}, {}, {})", buffer.device, buffer.host, buffer.bytes);
            }
        }
    }

    Result<> launchAll()
    {
        m_code.step("3. Launch. A launch returns at once, so a fault shows only when the host waits for it.");
        if (const auto stackBytes = m_job.image.stackBytes) {
            checked("cudaDeviceSetLimit(cudaLimitStackSize, {})", *stackBytes);
        }
        auto repeat = m_job.repeats.begin();
        for (std::size_t index = 0; index < m_job.launches.size(); ++index) {
            const bool isRepeated = repeat != m_job.repeats.end() && index >= repeat->firstLaunch;
            if (isRepeated && index == repeat->firstLaunch) {
                m_code.line("for (int {0} = 0; {0} < {1}; ++{0}) {{", m_spelling.global("roundIndex"),
                            repeat->rounds);
            }
            // Each launch has its own names for its arguments.
            const bool needsBraces = m_job.launches.size() > 1 && (!isRepeated || repeat->launchCount > 1);
            if (needsBraces) {
                m_code.line("{");
            }
            WARPGLASS_TRY(launch(m_job.launches[index]));
            if (needsBraces) {
                m_code.line("}");
            }
            if (isRepeated && index + 1 == repeat->firstLaunch + repeat->launchCount) {
                endRound(*repeat++);
            }
        }
        checked("cudaDeviceSynchronize()");
        return {};
    }

    void endRound(const JobRepeat &repeat)
    {
        for (const BufferSwap &swap : repeat.swaps) {
            const ExportedBuffer &one = m_buffers.at(static_cast<std::size_t>(swap.first));
            const ExportedBuffer &other = m_buffers.at(static_cast<std::size_t>(swap.second));
            m_code.line("std::swap({0}{1}, {0}{2});", one.type == other.type ? "" : "(void *&)", one.device,
                        other.device);
        }
        m_code.line("}");
    }

    Result<> launch(const JobLaunch &launch)
    {
        const auto found = m_compilation.findKernel(launch.symbol);
        WARPGLASS_TRY(found);
        const KernelInfo &kernel = **found;
        for (const Parameter &parameter : kernel.parameters) {
            if (launch.arguments.at(&parameter - kernel.parameters.data()).view
                || experiment::viewKindOf(parameter.type)) {
                return fail(ErrorCode::Unsupported, fmt::format("An exported program cannot make `{}`, a {}.",
                                                                parameter.name, parameter.type.name));
            }
        }
        const std::string name = CppSpelling::entity(kernel.name);
        std::vector<std::string> arguments;
        arguments.reserve(kernel.parameters.size());
        for (std::size_t place = 0; place < kernel.parameters.size(); ++place) {
            arguments.push_back(
                argument(kernel.parameters[place], launch.arguments.at(place), launch.cooperative));
        }
        constexpr std::uint32_t sharedWithoutAsking = 48 << 10;
        const auto [grid, block, shared] = launch.shape;
        if (shared + kernel.sharedBytes > sharedWithoutAsking) {
            checked("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {})", name,
                    shared);
        }
        const auto extent = [](Dim3 size) {
            return fmt::format(fmt::runtime(size.y == 1 && size.z == 1 ? "{}" : "dim3({})"),
                               experiment::dimensionsText(size));
        };
        if (!launch.cooperative) {
            m_code.line("{}<<<{}, {}{}>>>({});", name, extent(grid), extent(block),
                        shared == 0 ? "" : fmt::format(", {}", shared), fmt::join(arguments, ", "));
            checked("cudaGetLastError()");
            return {};
        }
        const std::string list = m_spelling.global("arguments");
        m_code.line("void *{}[] = {{{}{}}};", list, arguments.empty() ? "nullptr" : "(void *)&",
                    fmt::join(arguments, ", (void *)&"));
        checked("cudaLaunchCooperativeKernel((void *){}, {}, {}, {}, {})", name, extent(grid), extent(block),
                list, shared);
        return {};
    }

    /// The expression to pass, after any statements that it needs. A cooperative launch needs its address.
    std::string argument(const Parameter &parameter, const JobArgument &value, bool needsAddress)
    {
        const Type &type = parameter.type;
        const std::string typeName = CppSpelling::type(type);
        std::string name = localFor(parameter.name);
        if (type.kind == TypeKind::Pointer) {
            std::string address =
                value.pointers.empty() ? "nullptr" : m_data.address(value.pointers.front(), type);
            if (!needsAddress) {
                return address;
            }
            m_code.line("const void *{} = {};", name, address);
        } else if (type.kind == TypeKind::Scalar && !isFp8(type.scalar)) {
            const std::string literal = CppSpelling::literal(type.scalar, value.bytes.data());
            m_code.line("const {} {} = {};", typeName, name,
                        type.enumerators.empty() ? literal : fmt::format("({}){}", typeName, literal));
        } else {
            m_code.line(m_spelling.isOpen(type) ? fmt::format("{} {} = {{}};", typeName, name)
                                                : fmt::format("{0} &{1} = *{2}<{0}>(1);", typeName, name,
                                                              m_helpers.use(Helper::Allocate)));
            m_data.assign(name, type, value.bytes.data());
            for (const PointerSlot &slot : value.pointers) {
                m_data.assignPointer(name, type, slot.at, slot);
            }
        }
        return name;
    }

    std::string localFor(const std::string &wanted) const
    {
        const std::string name = m_spelling.local(wanted);
        const bool isTaken = std::ranges::any_of(m_buffers, [&name](const ExportedBuffer &buffer) {
            return buffer.host == name || buffer.device == name;
        });
        return isTaken || name == "free" || name == "printf" || name == "exit" ? localFor(name + '_') : name;
    }

    void copyBack()
    {
        m_code.step("4. Copy the results back, and show them.");
        for (const ExportedBuffer &buffer : m_buffers) {
            if (isVariable(buffer)) {
                checked("cudaMemcpyFromSymbol({}, {}, {})", buffer.host, buffer.device, buffer.bytes);
            } else {
                checked("cudaMemcpy({}, {}, {}, cudaMemcpyDeviceToHost)", buffer.host, buffer.device,
                        buffer.bytes);
            }
        }
        for (const ExportedBuffer &buffer : m_buffers) {
            m_data.print(buffer);
        }
        m_code.line("if (argc > 1) {");
        for (const ExportedBuffer &buffer : m_buffers) {
            m_code.line("{}(argv[1], \"{}.bin\", {}, {});", m_helpers.use(Helper::Save),
                        buffer.buffer->input.name, buffer.host, buffer.bytes);
        }
        m_code.line("}");
    }

    void release()
    {
        m_code.step("5. Give the memory back.");
        for (const ExportedBuffer &buffer : m_buffers) {
            if (!isVariable(buffer)) {
                checked("cudaFree({})", buffer.device);
            }
            m_code.line("free({});", buffer.host);
        }
        m_code.line("return EXIT_SUCCESS;");
    }

    const Compilation &m_compilation;
    const Job &m_job;
    const CppSpelling &m_spelling;
    std::vector<ExportedBuffer> m_buffers;
    CodeWriter m_code;
    HostHelpers m_helpers;
    HostData m_data;
};

} // namespace

Result<HostProgram> hostProgramFor(const experiment::Experiment &experiment, const Compilation &compilation,
                                   const Job &job, const std::string &name)
{
    WARPGLASS_TRY(compilation.check());
    const std::string deviceCode = deviceCodeOf(compilation);
    const CppSpelling spelling(deviceCode, compilation, experiment.options);
    HostProgram program{preamble(experiment.options, compilation.architecture, spelling, name) + deviceCode};
    WARPGLASS_TRY(MainWriter(compilation, job, spelling).write(name, program));
    return program;
}

Result<> saveHostProgram(const HostProgram &program, const std::string &path,
                         const experiment::InputFiles &inputs, const Progress &progress)
{
    std::vector files{platform::pendingFile(path, program.text())};
    for (const auto &[name, buffer] : program.dataFiles) {
        files.push_back(
            pendingDataFile({buffer}, std::filesystem::path(path).replace_filename(name), progress));
    }
    for (const platform::PendingFile &file : files) {
        WARPGLASS_TRY(inputs.checkOutput(file.path));
    }
    return writeFiles(files, progress);
}

} // namespace warpglass::tools
