#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/data/QtText.h"
#include "core/pictures/SvgCanvas.h"
#include "core/platform/FileWriter.h"
#include "core/report/html/Html.h"

#include <QStringList>
#include <fmt/format.h>

#include <map>

namespace warpglass::html {
namespace {

/// A longer source shows only the lines near those that have something to show.
constexpr int mostWholeLines = 400;
constexpr int contextLines = 3;

struct LineMarks
{
    std::uint64_t instructions = 0;
    std::string messages;
};

using FileMarks = std::map<int, LineMarks>;

bool namesFile(const std::string &path, const SourceFile &source)
{
    return path == source.path || platform::isSameFile(path, source.path);
}

void markHeat(const experiment::RunRecord &run, const SourceFile &source, FileMarks &marks)
{
    if (!run.outcome || !run.outcome->profile) {
        return;
    }
    for (const LineCounts &line : run.outcome->profile->lines) {
        if (line.location && namesFile(line.location.file(run.sourceName()), source)) {
            marks[line.location.line].instructions += line.counts[Counter::Instructions];
        }
    }
}

void markFindings(const experiment::RunRecord &run, const std::vector<Finding> &findings,
                  std::string_view tone, const SourceFile &source, FileMarks &marks)
{
    for (const Finding &finding : findings) {
        if (finding.location && namesFile(finding.location.file(run.sourceName()), source)) {
            marks[finding.location.line].messages +=
                messageBox(tone, kindWord(finding.kind), finding.message);
        }
    }
}

/// Of the kernel's compiling, or of the program's build.
std::span<const Diagnostic> diagnosticsOf(const Report &report)
{
    if (report.run && report.run->program) {
        return report.run->program->diagnostics;
    }
    return report.compilation ? report.compilation->diagnostics : std::span<const Diagnostic>();
}

FileMarks marksOf(const Report &report, const SourceFile &source)
{
    FileMarks marks;
    for (const Diagnostic &diagnostic : diagnosticsOf(report)) {
        if (diagnostic.line > 0 && namesFile(diagnostic.file, source)) {
            marks[diagnostic.line].messages +=
                messageBox(diagnostic.severity == Severity::Error ? "bad" : "note",
                           severityWord(diagnostic.severity), diagnostic.message + ' ' + diagnostic.hint);
        }
    }
    if (report.run && report.run->outcome) {
        markFindings(*report.run, report.run->outcome->findings, "bad", source, marks);
        markFindings(*report.run, report.run->outcome->notes, "note", source, marks);
        markHeat(*report.run, source, marks);
    }
    for (const ReplayedLaunch &replay : report.replays) {
        markHeat(replay.run, source, marks);
    }
    return marks;
}

std::string heatCell(std::uint64_t count, std::uint64_t greatest)
{
    if (count == 0) {
        return "<td></td>";
    }
    const pictures::Color color =
        pictures::lightPalette.heat(static_cast<double>(count) / static_cast<double>(greatest));
    return fmt::format(R"(<td style="background:{};color:{}" title="{}">{}</td>)", cssOf(color),
                       cssOf(textColorOn(color)), countText(count, "warp instruction"),
                       briefText(count).toStdString());
}

bool isNearMark(int line, const FileMarks &marks)
{
    const auto next = marks.lower_bound(line - contextLines);
    return next != marks.end() && next->first <= line + contextLines;
}

std::string listingOf(const SourceFile &source, const FileMarks &marks, std::uint64_t greatest)
{
    QStringList lines = qtText(source.text).remove('\r').split('\n');
    if (lines.last().isEmpty()) {
        lines.removeLast();
    }
    std::string rows;
    bool wasShown = true;
    for (int number = 1; number <= lines.size(); ++number) {
        const bool isShown = lines.size() <= mostWholeLines || isNearMark(number, marks);
        if (isShown) {
            const LineMarks mark = valueOr(marks, number);
            rows += fmt::format("<tr><td>{}</td>{}<td><pre>{}</pre>{}</td></tr>", number,
                                heatCell(mark.instructions, greatest),
                                escapedHtml(lines[number - 1].toStdString()), mark.messages);
        } else if (wasShown) {
            rows += "<tr><td>…</td><td></td><td></td></tr>";
        }
        wasShown = isShown;
    }
    return fmt::format(R"(<p><b>{}</b></p><div class="wide"><table class="source">{}</table></div>)",
                       escapedHtml(fileNameOf(source.path)), rows);
}

} // namespace

std::string sourcesOf(const Report &report)
{
    std::vector<FileMarks> marks;
    std::uint64_t greatest = 0;
    for (const SourceFile &source : report.sources) {
        for (const auto &[line, mark] : marks.emplace_back(marksOf(report, source))) {
            greatest = std::max(greatest, mark.instructions);
        }
    }
    std::string html;
    for (std::size_t index = 0; index < marks.size(); ++index) {
        html += index == 0 || !marks[index].empty() ? listingOf(report.sources[index], marks[index], greatest)
                                                    : "";
    }
    if (greatest != 0) {
        html += fmt::format(
            R"(<p class="muted">The margin counts each line's warp instructions, of PTX on the simulator{}.</p>)",
            report.replays.empty() ? "" : ", in the launches below");
    }
    return html;
}

} // namespace warpglass::html
