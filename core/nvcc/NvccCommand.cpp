#include "core/nvcc/NvccCommand.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/platform/FileReader.h"

#include <deque>
#include <filesystem>
#include <iomanip>
#include <sstream>

namespace warpglass::nvcc {
namespace {

enum class FlagRole {
    Common,
    Dropped,
    Link,
    DeviceLink,
    OtherPhase,
    Compile,
    CompileRelocatable,
    Relocatable,
    Output,
    OutputFolder,
    Language,
    Architecture,
    Optimisation,
    DefaultStream,
    Dependencies,
    DependencyFile,
    DependencyTarget,
    OptionsFile,
    Verbose,
};

/// A flag that is a single letter may have its value joined to it.
struct NvccFlag
{
    std::string_view shortName;
    std::string_view longName;
    bool takesValue = false;
    FlagRole role = FlagRole::Common;
};

/// Those that the wrapper acts on, and all others that take a value, which must not pass for an input.
std::span<const NvccFlag> nvccFlags()
{
    using enum FlagRole;
    // clang-format off
    static constexpr auto flags = std::to_array<NvccFlag>({
        {"c", "compile", false, Compile}, {"dw", "device-w", false, Compile},
        {"dc", "device-c", false, CompileRelocatable}, {"rdc", "relocatable-device-code", true, Relocatable},
        {"dlink", "device-link", false, DeviceLink}, {"lib", "lib", false, Link}, {"link", "link", false, Link},
        {"run", "run", false, Link}, {"run-args", "run-args", true, Link}, {"shared", "shared", false, Link},
        {"l", "library", true, Link}, {"L", "library-path", true, Link}, {"Xlinker", "linker-options", true, Link},
        {"cuda", "cuda", false, OtherPhase}, {"cubin", "cubin", false, OtherPhase},
        {"fatbin", "fatbin", false, OtherPhase}, {"ptx", "ptx", false, OtherPhase},
        {"E", "preprocess", false, OtherPhase}, {"M", "generate-dependencies", false, OtherPhase},
        {"MM", "generate-nonsystem-dependencies", false, OtherPhase}, {"dryrun", "dryrun", false, OtherPhase},
        {"V", "version", false, OtherPhase}, {"h", "help", false, OtherPhase},
        {"o", "output-file", true, Output}, {"odir", "output-directory", true, OutputFolder},
        {"x", "x", true, Language}, {"O", "optimize", true, Optimisation},
        {"arch", "gpu-architecture", true, Architecture}, {"code", "gpu-code", true, Architecture},
        {"gencode", "generate-code", true, Architecture}, {"default-stream", "default-stream", true, DefaultStream},
        {"MD", "generate-dependencies-with-compile", false, Dependencies},
        {"MMD", "generate-nonsystem-dependencies-with-compile", false, Dependencies},
        {"MF", "dependency-output", true, DependencyFile}, {"MT", "dependency-target-name", true, DependencyTarget},
        {"optf", "options-file", true, OptionsFile}, {"v", "verbose", false, Verbose},
        {"cudart", "cudart", true, Dropped}, {"keep", "keep", false, Dropped}, {"keep-dir", "keep-dir", true, Dropped},
        {"save-temps", "save-temps", false, Dropped}, {"lineinfo", "generate-line-info", false, Dropped},
        {"dlto", "dlink-time-opt", false, Dropped}, {"MP", "generate-dependency-targets", false, Dropped},
        {"G", "device-debug"}, {"use_fast_math", "use_fast_math"}, {"res-usage", "resource-usage"},
        {"D", "define-macro", true}, {"U", "undefine-macro", true}, {"I", "include-path", true},
        {"include", "pre-include", true}, {"isystem", "system-include", true}, {"std", "std", true},
        {"ccbin", "compiler-bindir", true}, {"arbin", "archiver-binary", true}, {"cudadevrt", "cudadevrt", true},
        {"ldir", "libdevice-directory", true}, {"target-dir", "target-directory", true}, {"m", "machine", true},
        {"Xcompiler", "compiler-options", true}, {"Xptxas", "ptxas-options", true}, {"Xcudafe", "cudafe-options", true},
        {"Xnvlink", "nvlink-options", true}, {"Xarchive", "archive-options", true}, {"Xcicc", "cicc-options", true},
        {"Xfatbin", "fatbin-options", true}, {"t", "threads", true}, {"split-compile", "split-compile", true},
        {"maxrregcount", "maxrregcount", true}, {"ftz", "ftz", true}, {"prec-div", "prec-div", true},
        {"prec-sqrt", "prec-sqrt", true}, {"fmad", "fmad", true}, {"Werror", "Werror", true}, {"dopt", "dopt", true},
        {"diag-error", "diag-error", true}, {"diag-suppress", "diag-suppress", true}, {"diag-warn", "diag-warn", true},
        {"e", "entries", true}, {"time", "time", true}, {"ftemplate-depth", "ftemplate-depth", true},
        {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", true}, {"compress-mode", "compress-mode", true},
        {"Ofc", "Ofast-compile", true}, {"opt-info", "optimization-info", true}, {"frandom-seed", "frandom-seed", true},
        {"static-global-template-stub", "static-global-template-stub", true},
        {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true},
    });
    // clang-format on
    return flags;
}

/// One flag as it was given.
struct GivenFlag
{
    NvccFlag flag;
    std::string value;
    Words words;
};

GivenFlag takeFlag(std::deque<std::string> &words)
{
    GivenFlag given{.words = {words.front()}};
    words.pop_front();
    const std::string word = given.words.front();
    const std::string_view rest = std::string_view(word).substr(word.starts_with("--") ? 2 : 1);
    const std::string_view name = rest.substr(0, rest.find('='));
    const auto named = std::ranges::find_if(nvccFlags(), [name](const NvccFlag &flag) {
        return flag.shortName == name || flag.longName == name;
    });
    if (named != nvccFlags().end()) {
        given.flag = *named;
        if (name != rest) {
            given.value = rest.substr(name.size() + 1);
        } else if (named->takesValue && !words.empty()) {
            given.value = given.words.emplace_back(words.front());
            words.pop_front();
        }
    } else if (!word.starts_with("--") && !rest.empty() && contains("DIlLO", rest.substr(0, 1))) {
        given.flag = *std::ranges::find(nvccFlags(), rest.substr(0, 1), &NvccFlag::shortName);
        given.value = rest.substr(1);
    }
    return given;
}

Words splitAtCommas(const std::string &list)
{
    Words parts;
    std::istringstream stream(list);
    for (std::string part; std::getline(stream, part, ',');) {
        parts.push_back(part);
    }
    return parts;
}

/// Quotes may begin inside a word, as in -I"my headers".
Result<Words> wordsInFile(const std::string &path)
{
    const auto text = platform::readFile(path, maxSourceBytes);
    WARPGLASS_TRY(text);
    Words words(1);
    bool isQuoted = false;
    for (std::size_t at = 0; at < text->size(); ++at) {
        const char letter = (*text)[at];
        if (letter == '"') {
            isQuoted = !isQuoted;
        } else if (isSpace(letter) && !isQuoted) {
            words.emplace_back();
        } else {
            words.back() += letter == '\\' && (*text)[at + 1] == '"' ? (*text)[++at] : letter;
        }
    }
    std::erase(words, "");
    return words;
}

void noteCommonFlag(const GivenFlag &given, NvccCommand &command)
{
    const std::string_view name = given.flag.shortName;
    CompileOptions &options = command.options;
    options.debug |= name == "G";
    options.fastMath |= name == "use_fast_math";
    command.wantsResourceUsage |= name == "res-usage" || (name == "Xptxas" && contains(given.value, "-v"));
    if (name == "D") {
        appendTo(options.defines, splitAtCommas(given.value));
    } else if (name == "I") {
        for (const std::string &folder : splitAtCommas(given.value)) {
            options.includePaths.push_back((std::filesystem::current_path() / folder).lexically_normal());
        }
    } else if (name == "maxrregcount") {
        options.maxRegisters = parseNumber<int>(given.value);
    } else if (name == "std" && given.value == "c++20") {
        options.standard = LanguageStandard::Cpp20;
    }
}

/// The static libraries have no stand-ins.
Words withSharedLibrary(const GivenFlag &given)
{
    constexpr std::string_view suffix = "_static";
    const bool isStatic =
        given.flag.shortName == "l" && given.value.starts_with("cu") && given.value.ends_with(suffix);
    if (given.flag.shortName == "l" && given.value == "cuda") {
        return {"-lcuda"}; // The wrapper looks for it in this spelling.
    }
    return isStatic ? Words{"-l" + given.value.substr(0, given.value.size() - suffix.size())} : given.words;
}

void applyPhase(const GivenFlag &given, NvccCommand &command)
{
    if (given.flag.role == FlagRole::OtherPhase) {
        command.phase = NvccPhase::Other;
        appendTo(command.phaseFlags, given.words);
    } else if (command.phase != NvccPhase::Other) {
        command.phase = NvccPhase::Compile;
    }
    command.isRelocatable |= given.flag.role == FlagRole::CompileRelocatable;
}

void apply(const GivenFlag &given, NvccCommand &command)
{
    using enum FlagRole;
    switch (given.flag.role) {
    case Common:
        noteCommonFlag(given, command);
        return appendTo(command.flags, given.words);
    case DeviceLink:
        command.linksDeviceCodeOnly = true;
        [[fallthrough]];
    case Link:
        return appendTo(command.linkFlags, withSharedLibrary(given));
    case OtherPhase:
    case Compile:
    case CompileRelocatable:
        return applyPhase(given, command);
    case Relocatable:
        command.isRelocatable = given.value == "true";
        return;
    case Output:
        command.output = given.value;
        return;
    case OutputFolder:
        command.outputFolder = given.value;
        return;
    case Architecture:
        command.wantsSpecificFeatures |= contains(given.value, "0a");
        return;
    case Optimisation:
        return appendTo(command.optimisation, given.words);
    case DefaultStream:
        command.hasStreamPerThread = given.value == "per-thread";
        return;
    case Dependencies:
        command.dependencies.isWanted = true;
        return;
    case DependencyFile:
        command.dependencies.file = given.value;
        return;
    case DependencyTarget:
        command.dependencies.target = given.value;
        return;
    case Verbose:
        command.isVerbose = true;
        return;
    default:
        return;
    }
}

InputKind kindOf(const std::string &path, const std::string &language)
{
    const std::string extension = std::filesystem::path(path).extension();
    if (extension == ".o" || extension == ".a" || extension == ".so") {
        return InputKind::Binary;
    }
    if (language.empty() ? extension == ".cu" : language == "cu") {
        return InputKind::Cuda;
    }
    const bool isHost = isOneOf(extension, {".c", ".cc", ".cpp", ".cxx"});
    return isHost || !language.empty() ? InputKind::Host : InputKind::Binary;
}

} // namespace

Result<NvccCommand> parseNvccCommand(Words words)
{
    constexpr int mostOptionFiles = 100; // They may name each other.
    NvccCommand command;
    std::string language;
    int optionFiles = 0;
    for (std::deque<std::string> rest(words.begin(), words.end()); !rest.empty();) {
        if (!rest.front().starts_with('-')) {
            command.inputs.push_back({.path = rest.front(), .place = command.linkFlags.size()});
            rest.pop_front();
            continue;
        }
        const GivenFlag given = takeFlag(rest);
        if (given.flag.role == FlagRole::Language) {
            language = given.value;
        } else if (given.flag.role == FlagRole::OptionsFile && ++optionFiles <= mostOptionFiles) {
            const auto more = wordsInFile(given.value);
            WARPGLASS_TRY(more);
            rest.insert(rest.begin(), more->begin(), more->end());
        } else {
            apply(given, command);
        }
    }
    for (NvccInput &input : command.inputs) {
        input.kind = kindOf(input.path, language);
    }
    if (!language.empty()) {
        command.language = {"-x", language};
    }
    if (command.inputs.empty()) {
        command.phase = NvccPhase::Other;
    }
    return command;
}

} // namespace warpglass::nvcc
