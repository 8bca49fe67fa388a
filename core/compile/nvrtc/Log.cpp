#include "core/compile/nvrtc/Log.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/reflect/Names.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::compile {
namespace {

constexpr std::string_view nameExpressionFile = "__nv_name_map";

/// A message with the lines that follow it.
struct LogMessage
{
    Diagnostic diagnostic;
    std::vector<std::string_view> details; ///< Candidates, argument types, the chain of instantiations.
};

std::optional<Severity> severityOf(std::string_view label)
{
    label = trimmed(label);
    if (label.starts_with("warning")) {
        return Severity::Warning;
    }
    if (startsWithAny(label, {"note", "remark"})) {
        return Severity::Note;
    }
    if (startsWithAny(label, {"error", "catastrophic error", "internal error", "fatal"})) {
        return Severity::Error;
    }
    return std::nullopt;
}

/// Reads "error #20-D: message".
std::optional<Diagnostic> parseMessage(std::string_view text)
{
    const std::size_t colon = text.find(": ");
    const auto severity = severityOf(text);
    if (!severity || colon == std::string_view::npos) {
        return std::nullopt;
    }
    return Diagnostic{.severity = *severity, .message = std::string(trimmed(text.substr(colon + 1)))};
}

/// Reads "file(3): error: message". The file's name may hold brackets too.
std::optional<Diagnostic> parsePlaced(std::string_view line)
{
    for (std::size_t end = line.find("): "); end != std::string_view::npos; end = line.find("): ", end + 1)) {
        const std::size_t start = line.rfind('(', end);
        const auto number = leadingNumber(line.substr(start + 1));
        auto diagnostic = parseMessage(line.substr(end + 3));
        if (start != std::string_view::npos && number && diagnostic) {
            diagnostic->file = line.substr(0, start);
            diagnostic->line = *number;
            return diagnostic;
        }
    }
    return std::nullopt;
}

std::optional<Diagnostic> parseHeadline(std::string_view line, const SourceFile &source)
{
    if (line.starts_with("  ")) {
        return std::nullopt;
    }
    if (constexpr std::string_view atEnd = "At end of source: "; line.starts_with(atEnd)) {
        auto diagnostic = parseMessage(line.substr(atEnd.size()));
        if (diagnostic) {
            const std::string_view code(source.text.data(), source.text.find_last_not_of(" \t\r\n") + 1);
            diagnostic->file = source.path;
            diagnostic->line = 1 + static_cast<int>(std::ranges::count(code, '\n'));
            diagnostic->message += " at the end of the source";
        }
        return diagnostic;
    }
    if (auto diagnostic = parsePlaced(line)) {
        return diagnostic;
    }
    if (line.starts_with("ptxas application ptx input")) {
        return parseMessage(line.substr(line.find(';') + 1));
    }
    for (const std::string_view tool : {"ptxas ", "nvrtc: ", "Command-line ", ""}) {
        if (line.starts_with(tool)) {
            return parseMessage(line.substr(tool.size()));
        }
    }
    return std::nullopt;
}

/// The compiler repeats the source's line, indented by two, and puts a caret under the place's byte.
std::vector<LogMessage> splitMessages(std::string_view log, const SourceFile &source)
{
    std::vector<LogMessage> messages;
    bool isOpen = false;
    std::string_view previous;
    for (const std::string_view line : linesOf(log)) {
        if (auto diagnostic = parseHeadline(line, source)) {
            messages.push_back({std::move(*diagnostic)});
            isOpen = true;
        } else if (!line.starts_with(' ')) {
            isOpen = false;
        } else if (isOpen && trimmed(line) == "^" && !messages.back().details.empty()) {
            messages.back().details.pop_back();
            const std::string_view before = previous.substr(0, line.find('^'));
            messages.back().diagnostic.column =
                static_cast<int>(std::ranges::count_if(before, std::not_fn(continuesCharacter))
                                 + line.find('^') - before.size())
                - 1;
        } else if (isOpen) {
            messages.back().details.push_back(trimmed(line));
        }
        previous = line;
    }
    return messages;
}

/// Moves a message from a toolkit header to the first of the user's lines in its chain of instantiations.
void traceToUser(LogMessage &message, const BuildInput &input)
{
    Diagnostic &diagnostic = message.diagnostic;
    for (const std::string_view detail : message.details) {
        constexpr std::string_view marker = " at line ";
        const std::string_view place = detail.substr(std::min(detail.rfind(marker), detail.size()));
        if (!contains(place, " of ")) {
            continue;
        }
        const std::string_view file = place.substr(place.find(" of ") + 4);
        if (isUsersFile(file, input)) {
            diagnostic.message += fmt::format(" (in {}, line {})", diagnostic.file, diagnostic.line);
            diagnostic.file = file;
            diagnostic.line = leadingNumber(place.substr(marker.size())).value_or(0);
            diagnostic.column = 0;
            return;
        }
    }
}

/// Name expressions stand one to a line, from line 2 of a file of NVRTC's own.
void attributeToNameExpression(Diagnostic &diagnostic, const BuildInput &input)
{
    const auto index = static_cast<std::size_t>(diagnostic.line - 2);
    const std::string name = index < input.nameExpressions.size() ? input.nameExpressions[index] : "a kernel";
    diagnostic = {.severity = diagnostic.severity,
                  .message = fmt::format("cannot instantiate {}: {}", name, diagnostic.message)};
}

bool isNoise(const Diagnostic &diagnostic, const BuildInput &input)
{
    const bool isForeign = !diagnostic.file.empty() && !isUsersFile(diagnostic.file, input);
    // Nothing refers to a kernel or a variable when the host code is gone.
    const bool isUnusedFunction =
        diagnostic.message.starts_with("function ") && diagnostic.message.ends_with("never referenced");
    // That is about the GPU at hand, and nothing in the source can end it. NVRTC 13.0 has no option that
    // does.
    const bool isOldGpu =
        diagnostic.severity == Severity::Warning && diagnostic.message.starts_with("Architectures prior to");
    return (isForeign && diagnostic.severity != Severity::Error) || isUnusedFunction || isOldGpu
           || contains(diagnostic.message, "Error in parsing name expression")
           || contains(diagnostic.message, "Ptx assembly aborted");
}

} // namespace

bool isUsersFile(std::string_view path, const BuildInput &input)
{
    return path == input.source.path
           || (path.starts_with('/') && std::ranges::count(input.headers, path, &SourceFile::path) > 0);
}

std::vector<Diagnostic> readDiagnostics(std::string_view log, const BuildInput &input)
{
    std::vector<Diagnostic> diagnostics;
    bool lastWasKept = false;
    for (LogMessage &message : splitMessages(log, input.source)) {
        Diagnostic &diagnostic = message.diagnostic;
        const bool isNote = diagnostic.severity == Severity::Note;
        if (diagnostic.file == nameExpressionFile) {
            attributeToNameExpression(diagnostic, input);
        } else if (!isUsersFile(diagnostic.file, input)) {
            traceToUser(message, input);
        }
        const bool keep = !isNoise(diagnostic, input) && (!isNote || lastWasKept);
        lastWasKept = isNote ? lastWasKept : keep;
        if (keep) {
            for (const std::string_view detail : message.details) {
                diagnostic.message += fmt::format("\n{}", detail);
            }
            diagnostic.message = withQuotedSymbolsDemangled(diagnostic.message);
            diagnostics.push_back(std::move(diagnostic));
        }
    }
    return diagnostics;
}

std::vector<Diagnostic> readFailure(std::string_view log, const BuildInput &input)
{
    std::vector<Diagnostic> diagnostics = readDiagnostics(log, input);
    if (!findBy(diagnostics, Severity::Error, &Diagnostic::severity)) {
        diagnostics.push_back({.message = fmt::format("NVRTC failed: {}", trimmed(log))});
    }
    return diagnostics;
}

std::vector<Diagnostic> readAllDiagnostics(std::string_view log)
{
    return mapped(splitMessages(log, {.path = ""}), &LogMessage::diagnostic);
}

bool reachedAssembler(std::string_view log)
{
    return log.starts_with("ptxas ") || contains(log, "\nptxas ");
}

std::map<std::string, PtxasResources> readResources(std::string_view log)
{
    std::map<std::string, PtxasResources> resources;
    // Each kernel has its own copies of the functions that it calls, except with -G, where they come first.
    std::map<std::string, std::uint32_t> commonFrames;
    std::string kernel;
    std::string function;
    for (const std::string_view line : linesOf(log)) {
        const auto stack = numberBefore(line, "bytes stack frame");
        if (contains(line, "Compiling entry function")) {
            kernel = between(line, "'", "'");
            resources[kernel].calleeFrameBytes = commonFrames;
        } else if (contains(line, "Function properties for ")) {
            function = line.substr(line.rfind(' ') + 1);
        } else if (stack && function != kernel) {
            (kernel.empty() ? commonFrames : resources[kernel].calleeFrameBytes)[function] = *stack;
        } else if (stack) {
            resources[function].localBytes = *stack;
            resources[function].spillStoreBytes = numberBefore(line, "bytes spill stores").value_or(0);
            resources[function].spillLoadBytes = numberBefore(line, "bytes spill loads").value_or(0);
        } else if (line.starts_with("ptxas info") && contains(line, ": Used ")) {
            resources[kernel].registers = numberBefore(line, "registers").value_or(0);
            resources[kernel].sharedBytes = numberBefore(line, "bytes smem").value_or(0);
            resources[kernel].barriers = numberBefore(line, "barriers").value_or(0);
            resources[kernel].cumulativeStackBytes = numberBefore(line, "bytes cumulative stack").value_or(0);
        }
    }
    return resources;
}

} // namespace warpglass::compile
