#include "ui/tune/OccupancyPage.h"

#include "core/hardware/LaunchCheck.h"
#include "core/report/OccupancyText.h"
#include "ui/document/Workspace.h"
#include "ui/tune/Parts.h"
#include "ui/widgets/Chart.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {
namespace {

ChartData curveOf(const Occupancy &occupancy)
{
    ChartData chart{
        .x = {.title = OccupancyPage::tr("Threads in a block"), .ticks = {32, 256, 512, 768, 1024}},
        .y = {.text = [](double share) { return QString::number(qRound(100 * share)) + '%'; },
              .range = std::pair(0.0, 1.08),
              .ticks = {0, 0.25, 0.5, 0.75, 1}}};
    ChartSeries curve{OccupancyPage::tr("Occupancy")};
    for (const OccupancyPoint &point : occupancy.curve) {
        curve.points.append({static_cast<double>(point.threadsPerBlock), point.share});
    }
    chart.series = {curve,
                    {OccupancyPage::tr("This launch"),
                     ChartSeries::Style::Mark,
                     {{static_cast<double>(occupancy.shape.block.volume()), occupancy.share()}}}};
    return chart;
}

QString limitsText(const Occupancy &occupancy)
{
    QStringList rooms;
    for (const auto &[limit, blocks] : occupancy.blockLimits) {
        rooms.append(OccupancyPage::tr("%1 by %2").arg(blocks).arg(qtText(limitText(limit))));
    }
    return OccupancyPage::tr("Blocks that fit on a multiprocessor: %1.").arg(rooms.join(", "));
}

} // namespace

OccupancyPage::OccupancyPage(Workspace &workspace)
    : m_workspace(workspace)
    , m_headline(paragraph())
    , m_needs(paragraph())
    , m_limits(paragraph())
    , m_advice(paragraph())
    , m_curve(new Chart(tr("Occupancy by block size")))
{
    m_headline->setFont(boldFont());
    QWidget *words = scrollingColumn({m_headline, m_needs, m_limits, m_advice});
    setFocusProxy(words);
    flushRow(this, {{words, 1}, {m_curve, 1}});
    connect(&workspace.builder, &ExperimentBuilder::stateChanged, this, &OccupancyPage::refresh);
    connect(&workspace.selection, &Selection::launchPicked, this, &OccupancyPage::refresh);
    onEvents(this, {QEvent::Show}, [this] { refresh(); });
}

Result<Occupancy> OccupancyPage::occupancy() const
{
    const ExperimentBuilder &builder = m_workspace.builder;
    const std::vector<experiment::Launch> &launches = builder.effective().launches;
    if (!builder.program() || !builder.device() || launches.empty()) {
        return fail(ErrorCode::CompileError, tr("Occupancy shows once the source compiles.").toStdString());
    }
    const experiment::Launch &launch =
        launches[std::min(m_workspace.selection.launch(), launches.size() - 1)];
    const auto kernel = builder.program()->findKernel(launch.kernel);
    WARPGLASS_TRY(kernel);
    const auto shape = experiment::evaluateShape(builder.effective(), launch, *kernel);
    WARPGLASS_TRY(shape);
    WARPGLASS_TRY(checkLaunch(*shape, **kernel, *builder.device()));
    return occupancyOf(**kernel, *shape, *builder.device());
}

void OccupancyPage::refresh()
{
    if (!isVisible()) {
        return;
    }
    const Result<Occupancy> found = occupancy();
    m_headline->setText(qtText(found ? found->text() : found.error().message()));
    setParagraph(*m_needs, found
                               ? tr("%1 needs %2.").arg(qtText(found->kernel.name), qtText(needsText(*found)))
                               : QString());
    setParagraph(*m_limits, found ? limitsText(*found) : QString());
    setParagraph(*m_advice, found ? qtText(adviceText(*found)) : QString());
    m_curve->setData(found ? curveOf(*found) : ChartData());
}

} // namespace warpglass::ui
