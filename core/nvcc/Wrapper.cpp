#include "core/nvcc/Wrapper.h"

#include "core/base/Containers.h"
#include "core/nvcc/Toolkit.h"
#include "core/nvcc/UnitBuilder.h"
#include "core/nvcc/UnitReflection.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Host.h"
#include "core/platform/Process.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

#include <future>
#include <ranges>

namespace warpglass::nvcc {
namespace {

/// One call of the wrapper.
class WrappedBuild
{
public:
    WrappedBuild(NvccCommand command, protocol::RunSettings settings)
        : m_command(std::move(command))
        , m_settings(std::move(settings))
    {}

    /// Returns the exit status.
    Result<int> perform()
    {
        if (m_command.phase == NvccPhase::Other) {
            return passThrough();
        }
        const auto units = buildUnits();
        WARPGLASS_TRY(units);
        if (std::ranges::count(*units, false, &BuiltUnit::succeeded) != 0) {
            return 1;
        }
        return m_command.phase == NvccPhase::Compile ? copyObjects(*units) : link(*units);
    }

    protocol::BuildRecord record;

private:
    Result<int> statusOf(Words words) const
    {
        if (m_command.isVerbose) {
            words.emplace_back("-v");
        }
        return platform::Process::start({std::move(words)}).map([](platform::Process process) {
            return process.wait().shellStatus();
        });
    }

    std::filesystem::path noteOutput(const std::string &fallback)
    {
        const std::filesystem::path folder = m_command.output.empty() ? m_command.outputFolder : "";
        std::filesystem::path path = folder / (m_command.output.empty() ? fallback : m_command.output);
        record.outputs.push_back(std::filesystem::absolute(path));
        return path;
    }

    Result<int> passThrough()
    {
        Words words = commonWords(m_command, m_settings);
        appendTo(words, m_command.phaseFlags);
        appendTo(words, m_command.language);
        appendTo(words, m_command.linkFlags);
        appendTo(words, mapped(m_command.inputs, &NvccInput::path));
        for (const auto &[flag, value] : {std::pair("-MF", m_command.dependencies.file),
                                          {"-MT", m_command.dependencies.target},
                                          {"-odir", m_command.outputFolder}}) {
            if (!value.empty()) {
                appendTo(words, {flag, value});
            }
        }
        if (!m_command.output.empty()) {
            appendTo(words, {"-o", noteOutput({})});
        }
        return statusOf(std::move(words));
    }

    /// One for each input that is a source. Each takes two cores.
    Result<std::vector<BuiltUnit>> buildUnits()
    {
        const std::size_t atOnce = std::max(platform::hostCores() / 2, 1U);
        std::vector<std::future<Result<BuiltUnit>>> builds;
        for (const NvccInput &input : m_command.inputs) {
            if (input.kind == InputKind::Binary) {
                continue;
            }
            if (builds.size() >= atOnce) {
                builds[builds.size() - atOnce].wait();
            }
            builds.push_back(std::async(std::launch::async,
                                        [this, &input] { return buildUnit(input, m_command, m_settings); }));
        }
        std::vector<BuiltUnit> units;
        for (auto &build : builds) {
            auto unit = build.get();
            WARPGLASS_TRY(unit);
            fmt::print(stderr, "{}", unit->log);
            appendTo(record.diagnostics, diagnosticsIn(unit->log));
            units.push_back(std::move(*unit));
        }
        return units;
    }

    Result<int> copyObjects(const std::vector<BuiltUnit> &units)
    {
        if (units.size() > 1 && !m_command.output.empty()) {
            return fail(ErrorCode::BadArgument, "With -c, -o can name the object of only one source.");
        }
        for (const BuiltUnit &built : units) {
            const std::filesystem::path source = built.unit->files.front();
            std::filesystem::path object = noteOutput(source.filename().replace_extension(".o"));
            std::error_code error;
            copy_file(built.unit->objectFile(), object, std::filesystem::copy_options::overwrite_existing,
                      error);
            if (error) {
                return fail(ErrorCode::BadFile,
                            fmt::format("Could not write {}: {}.", object.string(), error.message()));
            }
            if (const auto &[isWanted, file, target] = m_command.dependencies; isWanted) {
                const std::string rule =
                    makeRule(target.empty() ? object.string() : target, built.unit->files);
                WARPGLASS_TRY(
                    platform::writeFile(file.empty() ? object.replace_extension(".d").string() : file, rule));
            }
        }
        return 0;
    }

    /// The program is linked against NVIDIA's shared libraries. The stand-ins take their place when it runs.
    Result<int> link(const std::vector<BuiltUnit> &units)
    {
        Words words = commonWords(m_command, m_settings);
        // nvcc looks in lib64, which NVIDIA's wheels lack.
        appendTo(words, {"-cudart=shared", "-L" + linkFolderOf(m_settings.toolkit).string(),
                         "-L" + (std::filesystem::path(m_settings.toolkit.mirror) / "lib").string(), "-o",
                         noteOutput(m_command.linksDeviceCodeOnly ? "a_dlink.o" : "a.out")});
        if (m_settings.device.isSimulator()) {
            replaceDriverLibrary();
        }
        auto unit = units.begin();
        std::size_t flagsTaken = 0;
        for (const NvccInput &input : m_command.inputs) {
            for (; flagsTaken < input.place; ++flagsTaken) {
                words.push_back(m_command.linkFlags[flagsTaken]);
            }
            words.push_back(input.kind == InputKind::Binary ? input.path
                                                            : unit++->unit->objectFile().string());
        }
        std::ranges::copy(m_command.linkFlags | std::views::drop(flagsTaken), std::back_inserter(words));
        if (m_command.isRelocatable) {
            words.emplace_back("-rdc=true");
        } else if (units.size() == m_command.inputs.size() && !m_command.linksDeviceCodeOnly
                   && !namesLibraryFolder()) {
            words.emplace_back("-nodlink"); // There is nothing for it to do, and it takes a while.
        }
        return statusOf(std::move(words));
    }

    /// Our runtime has the driver's calls for tensor maps, and there may be no driver to link to.
    void replaceDriverLibrary()
    {
        const std::string runtime =
            (std::filesystem::path(m_settings.toolkit.standIns) / program::runtimeLibraryName).string();
        std::ranges::replace(m_command.linkFlags, std::string("-lcuda"), runtime);
    }

    bool namesLibraryFolder() const
    {
        return std::ranges::any_of(m_command.linkFlags, [](const std::string &flag) {
            return flag.starts_with("-L") || flag.starts_with("--library-path");
        });
    }

    NvccCommand m_command;
    protocol::RunSettings m_settings;
};

Result<int> prepareInto(const std::string &file)
{
    const auto toolkit = prepareToolkit();
    WARPGLASS_TRY(toolkit ? program::saveMessage(file, *toolkit)
                          : program::saveMessage(file, toolkit.error()));
    return 0;
}

Result<int> wrap(const Words &words)
{
    const auto folder = program::RunFolder::ofEnvironment();
    auto settings = program::load<protocol::RunSettings>(folder.settingsFile());
    WARPGLASS_TRY(settings);
    auto command = parseNvccCommand(words);
    WARPGLASS_TRY(command);
    WrappedBuild build(std::move(*command), std::move(*settings));
    Result<int> status = build.perform();
    if (!status) {
        build.record.refusal = status.error();
    }
    build.record.succeeded = status == 0;
    WARPGLASS_TRY(program::saveMessage(folder.newStem().concat(program::buildExtension), build.record));
    return status;
}

} // namespace

int runWrapper(const Words &words)
{
    const Result<int> status =
        words.size() == 2 && words.front() == "--prepare" ? prepareInto(words.back()) : wrap(words);
    if (!status) {
        fmt::print(stderr, "warpglass: {}\n", status.error().message());
    }
    return status.value_or(1);
}

} // namespace warpglass::nvcc
