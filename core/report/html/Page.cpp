#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/data/QtText.h"
#include "core/pictures/SvgCanvas.h"
#include "core/report/AnalysisText.h"
#include "core/report/EstimateText.h"
#include "core/report/Printers.h"
#include "core/report/html/Html.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass {
namespace html {
namespace {

constexpr std::size_t mostOutputBytes = 256 << 10;

constexpr std::string_view pageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";

/// A notebook has rules of its own for tables and code, so each rule says more than a page alone would need.
constexpr std::string_view styleRules = R"(
main.warpglass { font: 14px/1.45 system-ui, sans-serif; color: var(--text); background: var(--base); flex: 1;
    box-sizing: border-box; width: 100%; max-width: 90rem; margin: 0 auto; padding: .6rem 1rem; border-radius: 6px; }
main.warpglass p { margin: .5rem 0; }
main.warpglass summary { cursor: pointer; font-weight: 600; font-size: 15px; margin: .6rem 0 .3rem; }
main.warpglass details details { margin-left: 1rem; }
main.warpglass pre, main.warpglass code { font: 13px/1.45 ui-monospace, monospace; color: inherit; background: none;
    margin: 0; padding: 0; tab-size: 4; }
main.warpglass pre { white-space: pre; overflow-x: auto; }
main.warpglass table { border-collapse: collapse; table-layout: auto; margin: 0; color: inherit; font-size: 13px;
    font-variant-numeric: tabular-nums; }
main.warpglass table tbody tr:nth-child(n) { background: none; }
main.warpglass th, main.warpglass td { text-align: right; vertical-align: top; padding: 0 .6rem; line-height: 1.45; }
main.warpglass th { color: var(--muted); border-bottom: 1px solid var(--border); font-weight: normal; }
main.warpglass .source td:first-child, main.warpglass .muted, main.warpglass figcaption { color: var(--muted); }
main.warpglass .source td:last-child { text-align: left; width: 100%; }
main.warpglass .source td:not(:last-child) { white-space: nowrap; }
main.warpglass .message { border-left: 4px solid var(--tone, var(--muted)); background: var(--window);
    padding: .35rem .7rem; margin: .3rem 0; overflow-wrap: anywhere; }
main.warpglass .message b { color: var(--tone); }
main.warpglass .good { --tone: var(--success); }
main.warpglass .bad { --tone: var(--error); }
main.warpglass .note { --tone: var(--warning); }
main.warpglass .row { display: flex; flex-wrap: wrap; gap: .8rem 2rem; align-items: start; }
main.warpglass .wide, main.warpglass .table { overflow: auto; max-width: 100%; }
main.warpglass .table { max-height: 22rem; }
main.warpglass figure { margin: 0; width: 440px; max-width: 100%; }
main.warpglass figcaption b { color: var(--text); }
main.warpglass svg { max-width: none; vertical-align: middle; }
main.warpglass figure > svg { max-width: 100%; height: auto; }
main.warpglass .legend span { display: inline-block; margin-right: .9rem; }
)";

std::string styleSheet()
{
    const pictures::Palette &palette = pictures::lightPalette;
    return fmt::format(
        "<style>main.warpglass {{ --base: {}; --window: {}; --text: {}; --muted: {}; --border: {}; "
        "--success: {}; --warning: {}; --error: {}; }}{}</style>",
        cssOf(palette.base), cssOf(palette.window), cssOf(palette.text), cssOf(palette.muted),
        cssOf(palette.border), cssOf(palette.success), cssOf(palette.warning), cssOf(palette.error),
        styleRules);
}

/// Only what was checked everywhere is green.
std::string verdictOf(const Report &report)
{
    if (report.error) {
        return messageBox("bad", "✗", report.error->message());
    }
    const bool isClean = report.run && report.run->isChecked() && !report.run->isSampled();
    return messageBox(isClean ? "good" : "", isClean ? "✓" : "", report.summary);
}

/// All of them, since some have no line to stand under.
std::string findingsOf(const Report &report)
{
    const experiment::RunRecord &run = *report.run;
    std::string html;
    const bool isFirstTheVerdict = report.error && report.error->code == ErrorCode::KernelFault;
    for (const Finding &finding : run.outcome->findings | std::views::drop(isFirstTheVerdict ? 1 : 0)) {
        html += messageBox("bad", kindWord(finding.kind), run.placedMessage(finding));
    }
    for (const Finding &note : run.outcome->notes) {
        html += messageBox("note", kindWord(note.kind), run.placedMessage(note));
    }
    for (const experiment::Comparison &comparison : run.expectations) {
        html += messageBox(comparison.passed() ? "" : "bad", comparison.passed() ? "met" : "not met",
                           comparison.message);
    }
    return html;
}

std::string preformatted(std::string_view text)
{
    return text.empty()
               ? ""
               : fmt::format("<pre>{}</pre>{}", escapedHtml(text.substr(0, mostOutputBytes)),
                             text.size() > mostOutputBytes ? R"(<p class="muted">There was more.</p>)" : "");
}

std::string estimateOf(const experiment::RunRecord &run)
{
    if (run.estimate() == nullptr) {
        return {};
    }
    std::string html =
        fmt::format("<p><b>{}</b></p><table>", escapedHtml(estimateHeading(*run.estimate(), run.device->id)));
    for (const TimePart &part : mainPartsOf(*run.estimate())) {
        html += fmt::format(R"(<tr><td>{}</td><td>{}</td><td><progress value="{:.3f}"></progress></td></tr>)",
                            part.info->label, durationText(part.milliseconds), part.share);
    }
    html += "</table>";
    for (const std::string &sentence : estimateSentences(*run.estimate())) {
        html += fmt::format("<p>{}</p>", escapedHtml(sentence));
    }
    return html;
}

std::string resultsOf(const experiment::RunRecord &run)
{
    const bool hasCounters = run.outcome && run.outcome->profile;
    return section("Estimated time", estimateOf(run)) + section("Buffers", buffersOf(run))
           + section("Threads and accesses", picturesOf(run))
           + section("Counters",
                     hasCounters
                         ? R"(<div class="wide">)" + linesTable(*run.outcome->profile).html() + "</div>"
                         : "",
                     false);
}

std::string replayOf(const ReplayedLaunch &replay)
{
    const experiment::RunRecord &run = replay.run;
    const std::string title = fmt::format("Launch {}, run again alone", replay.number + 1);
    if (!run.outcome || run.outcome->end == LaunchEnd::Halted) {
        return section(title, messageBox("", "", "It has no pictures. " + run.verdict()), false);
    }
    return section(title, resultsOf(run), replay.isBlamed);
}

std::string bodyOf(const Report &report)
{
    std::string html = verdictOf(report);
    const bool hasRun = report.run && report.run->outcome;
    const bool hasMarks = report.error || !report.run || !report.run->program;
    if (report.run && report.run->job) {
        html += fmt::format(R"(<p class="muted">{}</p>)",
                            escapedHtml(launchesText(*report.run->job, *report.run->compilation)));
    }
    if (hasRun) {
        html += findingsOf(report) + section("Output", preformatted(report.run->outcome->output));
    }
    if (report.run && report.run->program) {
        const experiment::ProgramRecord &program = *report.run->program;
        html += section("Errors", preformatted(program.errors));
        html += section("Build log", preformatted(program.buildLog), false);
        html += section("Timeline", timelineOf(*report.run));
    }
    html += section("Source", sourcesOf(report), hasMarks);
    if (hasRun) {
        html += resultsOf(*report.run);
    }
    return html + sumOf<std::string>(report.replays, replayOf);
}

} // namespace

std::string messageBox(std::string_view tone, std::string_view mark, const std::string &text)
{
    return fmt::format(R"(<div class="message {}"><b>{}</b> {}</div>)", tone, mark, messageHtml(text));
}

std::string section(std::string_view title, const std::string &content, bool isOpen)
{
    return content.empty() ? content
                           : fmt::format("<details{}><summary>{}</summary>{}</details>\n",
                                         isOpen ? " open" : "", title, content);
}

} // namespace html

std::string htmlOf(const Report &report)
{
    const std::string name = report.sources.empty() ? "A run" : fileNameOf(report.sources.front().path);
    return fmt::format("{}<title>{} – Warpglass</title>\n<main class=\"warpglass\">{}\n{}</main>\n",
                       html::pageHead, escapedHtml(name), html::styleSheet(), html::bodyOf(report));
}

} // namespace warpglass
