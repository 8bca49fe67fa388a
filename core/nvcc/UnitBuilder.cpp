#include "core/nvcc/UnitBuilder.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/nvcc/UnitReflection.h"
#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/platform/program/WatchedProcess.h"
#include "core/program/HostLines.h"
#include "core/program/RunFolder.h"
#include "core/ptx/Parser.h"

#include <fmt/format.h>

#include <future>

namespace warpglass::nvcc {
namespace {

Words joined(Words words, const Words &more)
{
    appendTo(words, more);
    return words;
}

std::string textOfFile(const std::filesystem::path &file)
{
    return platform::readFile(file, ptx::largestText).value_or("");
}

/// Less what `ptxas -v` prints.
std::string withoutResourceUsage(const std::string &log)
{
    std::string kept;
    for (const std::string_view line : compile::linesOf(log)) {
        if (!line.starts_with("ptxas info") && !contains(line, " bytes stack frame, ")) {
            kept.append(line).push_back('\n');
        }
    }
    return trimmed(kept).empty() ? "" : kept;
}

class UnitBuilder
{
public:
    UnitBuilder(const NvccInput &source, const NvccCommand &command, const protocol::RunSettings &settings)
        : m_source(source)
        , m_command(command)
        , m_settings(settings)
        , m_isSimulated(source.kind == InputKind::Cuda && settings.device.isSimulator())
        , m_words(compileWords())
    {}

    Result<BuiltUnit> build()
    {
        const std::string key = cacheKey();
        if (auto cached = m_command.isVerbose ? std::nullopt : findCachedUnit(key)) {
            return BuiltUnit{cached, textOfFile(cached->logFile())};
        }
        const auto start = std::filesystem::file_time_type::clock::now();
        auto unit = CachedUnit::create();
        WARPGLASS_TRY(unit);
        m_unit = std::move(*unit);
        Result<BuiltUnit> built = compile();
        const bool succeeded = built && built->unit;
        platform::removeAll(succeeded ? scratch() : m_unit.folder());
        if (succeeded && !m_command.isVerbose) {
            storeCachedUnit(key, m_unit, start);
        }
        return built;
    }

private:
    /// Only code that is not optimised has a line for each call and each access.
    Words compileWords() const
    {
        const bool checks = m_settings.checks && m_settings.device.isSimulator();
        Words words = joined(commonWords(m_command, m_settings), m_command.language);
        appendTo(words, checks ? Words{"-Xcompiler=-O0"} : m_command.optimisation);
        appendTo(words, {"-g", m_command.isRelocatable ? "-rdc=true" : "-rdc=false", m_source.path});
        if (m_command.hasStreamPerThread && !m_settings.device.isSimulator()) {
            words.emplace_back("--default-stream=per-thread");
        }
        return words;
    }

    /// The mirror's name stands for this build of Warpglass and for the toolkit.
    std::string cacheKey() const
    {
        Words parts = m_words;
        for (const char *variable :
             {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
            parts.push_back(platform::environment(variable));
        }
        return fmt::format("{}\n{}\n{} {} {}\n{}", m_settings.toolkit.mirror,
                           std::filesystem::current_path().string(), m_isSimulated,
                           m_settings.captures.isWanted() && !m_settings.checks, m_command.hasStreamPerThread,
                           fmt::join(parts, "\n"));
    }

    std::filesystem::path scratch() const { return m_unit.folder() / "scratch"; }
    std::filesystem::path markerFile() const { return scratch() / "marker.h"; }
    std::filesystem::path ruleFile() const { return scratch() / "unit.d"; }

    std::string markerText() const
    {
        const auto declaration = [this](std::string_view prefix) {
            return fmt::format("__device__ char {}{};\n", prefix, m_unit.id);
        };
        return declaration(program::unitMarkerPrefix)
               + (m_command.hasStreamPerThread ? declaration(program::streamPerThreadMarkerPrefix) : "");
    }

    Words objectWords() const
    {
        Words words = joined(m_words, {"-c", "-o", m_unit.objectFile(), "-MMD", "-MF", ruleFile()});
        if (m_command.isVerbose) {
            words.emplace_back("-v");
        }
        if (m_source.kind == InputKind::Cuda && !m_command.options.debug) {
            words.emplace_back("-lineinfo");
        }
        // Warning 175 is "subscript out of range", which is only a remark since CUDA 13.
        return m_isSimulated ? joined(words, {"-include", markerFile(), "--keep", "--keep-dir", scratch(),
                                              "-Xptxas=-v", "--diag-warn=175"})
                             : words;
    }

    /// It must see the same source as the build that it stands in for.
    std::string debugPtx() const
    {
        const std::filesystem::path file = scratch() / "unit.debug";
        const auto made = platform::runTool(
            {joined(m_words, {"-include", markerFile(), "-G", "-U__CUDACC_DEBUG__", "-ptx", "-o", file})});
        return made && made->exitCode.isSuccess() ? textOfFile(file) : "";
    }

    Result<BuiltUnit> compile()
    {
        platform::makeFolder(scratch());
        WARPGLASS_TRY(platform::writeFile(markerFile(), markerText()));
        std::future<std::string> debugBuild;
        if (m_isSimulated && (m_settings.checks || m_settings.captures.isWanted())
            && !m_command.options.debug) {
            debugBuild = std::async(std::launch::async, [this] { return debugPtx(); });
        }
        const auto made = platform::runTool({objectWords()});
        WARPGLASS_TRY(made);
        const std::string log = m_command.wantsResourceUsage ? made->log : withoutResourceUsage(made->log);
        if (!made->exitCode.isSuccess()) {
            return BuiltUnit{.log = log};
        }
        m_unit.files = prerequisitesIn(textOfFile(ruleFile()));
        std::erase_if(m_unit.files, [this](const std::string &file) {
            return file != std::filesystem::absolute(m_source.path).lexically_normal()
                   && !program::isUsersFile(file, m_settings.toolkit);
        });
        if (m_isSimulated) {
            WARPGLASS_TRY(saveDeviceCode(made->log, debugBuild.valid() ? debugBuild.get() : ""));
        }
        WARPGLASS_TRY(platform::writeFile(m_unit.logFile(), log));
        return BuiltUnit{m_unit, log};
    }

    Result<> saveDeviceCode(const std::string &log, const std::string &debugPtx) const
    {
        const auto kept =
            scratch() / std::filesystem::path(m_source.path).filename().replace_extension(".ptx");
        const auto ptx = platform::readFile(kept, ptx::largestText);
        WARPGLASS_TRY(ptx);
        UnitOutput output{*ptx, m_command.options.debug ? *ptx : debugPtx, log, m_unit.files};
        return program::saveMessage(
            program::unitFile(m_unit.id),
            protocol::CompiledUnit{compilationOf(std::move(output), m_command.options), m_command.options});
    }

    const NvccInput &m_source;
    const NvccCommand &m_command;
    const protocol::RunSettings &m_settings;
    bool m_isSimulated;
    Words m_words;
    CachedUnit m_unit;
};

} // namespace

Result<BuiltUnit> buildUnit(const NvccInput &source, const NvccCommand &command,
                            const protocol::RunSettings &settings)
{
    return UnitBuilder(source, command, settings).build();
}

Words commonWords(const NvccCommand &command, const protocol::RunSettings &settings)
{
    constexpr Version firstWithSpecificFeatures{9, 0};
    const bool isSpecific =
        command.wantsSpecificFeatures && settings.computeCapability >= firstWithSpecificFeatures;
    const std::string name = toText(
        Architecture{settings.computeCapability, isSpecific ? FeatureSet::Specific : FeatureSet::Baseline});
    const std::string number = name.substr(name.find('_'));
    return joined({settings.toolkit.nvcc, fmt::format("-gencode=arch=compute{0},code=sm{0}", number),
                   "-Wno-deprecated-gpu-targets"},
                  command.flags);
}

} // namespace warpglass::nvcc
