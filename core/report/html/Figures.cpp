#include "core/base/Wording.h"
#include "core/data/QtText.h"
#include "core/pictures/AccessDrawing.h"
#include "core/pictures/BufferDrawing.h"
#include "core/pictures/LaunchDrawing.h"
#include "core/pictures/MatrixDrawing.h"
#include "core/pictures/PlotDrawing.h"
#include "core/pictures/SvgCanvas.h"
#include "core/pictures/TimelineDrawing.h"
#include "core/report/BufferText.h"
#include "core/report/TimelineText.h"
#include "core/report/html/Html.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace warpglass::html {
namespace {

using namespace pictures;

constexpr double figureWidth = 440;
constexpr std::size_t mostBuffers = 24;
constexpr std::size_t mostLaunches = 4;
constexpr std::size_t mostOfEachPicture = 2;
constexpr std::size_t mostCalls = 500;

std::string legendOf(const Wording &wording)
{
    constexpr double side = 16;
    std::string legend;
    for (const LegendEntry &entry : wording.legend) {
        SvgCanvas sample;
        entry.drawSample(sample, {0, 0, side, side});
        legend +=
            fmt::format("<span>{} {}</span>", sample.finish(side, {}), escapedHtml(entry.text.toStdString()));
    }
    return legend;
}

std::string figureOf(Drawing &drawing, double height)
{
    constexpr double roomForRings = 6;
    drawing.setSurface(pageSurface({roomForRings, roomForRings, figureWidth - 2 * roomForRings, height}));
    SvgCanvas canvas;
    drawing.draw(canvas);
    const Wording wording = drawing.wording();
    return fmt::format(
        R"(<figure><figcaption><b>{}</b><br>{}</figcaption>{}<div class="legend">{}</div></figure>)",
        escapedHtml(wording.title.toStdString()), escapedHtml(wording.subtitle.toStdString()),
        canvas.finish(figureWidth, wording.title), legendOf(wording));
}

std::string leftOutNote(std::size_t count, std::size_t most, std::string_view noun)
{
    return count > most ? fmt::format(R"(<p class="muted">These are the first {} of {} {}.</p>)",
                                      groupedText(most), groupedText(count), noun)
                        : "";
}

std::string plotOf(const Buffer &input, const Buffer &result)
{
    if (result.element.kind != TypeKind::Scalar || result.count() < 2 || holdSameBytes(input, result)) {
        return {};
    }
    const bool isMatrix = result.shape.size() > 1;
    PlotDrawing drawing(plotDataFor({.kind = isMatrix ? PlotKind::HeatMap : PlotKind::Line,
                                     .input = input,
                                     .result = result,
                                     .column = columnsOf(result.element).front(),
                                     .longestSide = 64}));
    return drawing.hasValues() ? figureOf(drawing, isMatrix ? 320 : 200) : "";
}

std::string threadsFigure(const std::shared_ptr<const Trace> &trace, const Compilation &compilation)
{
    LaunchMap map(trace);
    if (map.blocks().empty()) {
        return {};
    }
    LaunchDrawing drawing;
    drawing.setLaunch(std::move(map), qtText(compilation.nameOfKernel(trace->symbol)));
    return figureOf(drawing, 400);
}

/// The access that wasted most, and the next if that wasted anything.
std::string accessFigures(const Trace &trace)
{
    std::vector<TracedAccess> accesses(trace.worstAccesses.begin(), trace.worstAccesses.end());
    std::ranges::stable_sort(accesses, isMoreWasteful);
    std::string figures;
    for (const TracedAccess &access : accesses | std::views::take(mostOfEachPicture)) {
        if (figures.empty() || access.cost > access.leastCost) {
            AccessDrawing drawing;
            drawing.showAccess(AccessMap(access), trace.grid, std::nullopt, {});
            figures += figureOf(drawing, 400);
        }
    }
    return figures;
}

std::string writerFigures(const std::shared_ptr<const Trace> &trace, const std::vector<Buffer> &inputs)
{
    std::string figures;
    for (std::size_t index = 0, count = 0; index < trace->buffers.size() && count < mostOfEachPicture;
         ++index) {
        BufferAccessMap map(trace, index, AccessDirection::Write);
        const auto buffer = std::ranges::find(inputs, map.buffer(), &Buffer::name);
        if (map.touchedCount() != 0 && buffer != inputs.end()) {
            BufferDrawing drawing;
            drawing.setTouches(std::move(map), shapeOf(*buffer),
                               trace->grid.volume() > 1 ? Colouring::Block : Colouring::Thread);
            figures += figureOf(drawing, 400);
            ++count;
        }
    }
    return figures;
}

std::string matrixFigures(const Trace &trace)
{
    constexpr std::size_t mostMatrices = 4;
    std::string figures;
    std::set<std::string> names;
    for (const MatrixLayout &layout : trace.layouts) {
        if (names.size() < mostMatrices && names.insert(layout.name).second) {
            MatrixDrawing drawing;
            drawing.setLayout(layout);
            figures += figureOf(drawing, 360);
        }
    }
    return figures;
}

std::string gridFigures(const std::shared_ptr<const Trace> &trace, const experiment::RunRecord &run)
{
    return fmt::format(R"(<div class="row">{}{}{}{}</div>)", threadsFigure(trace, *run.compilation),
                       accessFigures(*trace), writerFigures(trace, run.inputs), matrixFigures(*trace));
}

/// The first child grid of each kernel.
std::string childFigures(const LaunchRecord &launch, const experiment::RunRecord &run)
{
    std::string html;
    std::set<std::string> kernels;
    for (const std::shared_ptr<const Trace> &child : launch.childTraces) {
        if (kernels.size() < mostLaunches && kernels.insert(child->symbol).second) {
            html += fmt::format(R"(<p class="muted">Child grid {} of {}</p>{})", child->launch.child,
                                groupedText(launch.childGrids), gridFigures(child, run));
        }
    }
    return html;
}

} // namespace

std::string buffersOf(const experiment::RunRecord &run)
{
    std::string html;
    for (std::size_t index = 0; index < std::min(run.results.size(), mostBuffers); ++index) {
        const Buffer &input = run.inputs[index];
        const Buffer &result = run.results[index];
        html += fmt::format(R"(<p><b>{}</b></p><div class="row"><div class="table">{}</div>{}</div>)",
                            escapedHtml(bufferHeading(input, result)), bufferTable(input, result).html(),
                            plotOf(input, result));
    }
    return html + leftOutNote(run.results.size(), mostBuffers, "buffers");
}

std::string picturesOf(const experiment::RunRecord &run)
{
    const std::size_t launches = run.job ? run.job->launches.size() : 0;
    std::string html;
    for (std::size_t index = 0; index < std::min(launches, mostLaunches); ++index) {
        if (const LaunchRecord *launch = run.launch(index); launch && launch->trace) {
            html += gridFigures(launch->trace, run) + childFigures(*launch, run);
        }
    }
    return html.empty() ? html : html + leftOutNote(launches, mostLaunches, "launches");
}

std::string timelineOf(const experiment::RunRecord &run)
{
    if (!run.outcome || run.program->timeline.calls.empty()) {
        return {};
    }
    Timeline timeline = run.program->timeline;
    timeline.calls.resize(std::min(timeline.calls.size(), mostCalls));
    TimelineDrawing drawing;
    drawing.setSurface(pageSurface({}));
    drawing.setTimeline(timeline, run.outcome->findings);
    drawing.setSurface(pageSurface({QPointF(), drawing.size()}));
    SvgCanvas canvas;
    drawing.draw(canvas);
    for (std::size_t call = 0; call < timeline.calls.size(); ++call) {
        canvas.addToolTip(drawing.rectOf(call), qtText(describeCall(timeline.calls[call], run)));
    }
    const Wording wording = drawing.wording();
    return fmt::format(R"(<p class="muted">{}</p><div class="wide">{}</div>{})",
                       wording.subtitle.toStdString(), canvas.finish(drawing.size().width(), wording.title),
                       leftOutNote(timeline.callCount, timeline.calls.size(), "calls"));
}

} // namespace warpglass::html
