#include "ui/tune/SweepPage.h"

#include "core/platform/FileWriter.h"
#include "core/tools/tuning/SweepTable.h"
#include "ui/tune/Parts.h"
#include "ui/tune/SweepChart.h"
#include "ui/tune/TaskButton.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/Images.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTreeView>

namespace warpglass::ui {
namespace {

using namespace experiment;
using namespace tools;

/// "n=1,2 m=3..5" holds two axes.
Result<> addNamedAxes(AxisKind kind, const QString &text, std::vector<SweepAxis> &axes)
{
    for (const QString &part :
         text.trimmed().split(QRegularExpression(R"([\s,;]+(?=\w+\s*=))"), Qt::SkipEmptyParts)) {
        if (!part.contains('=')) {
            return fail(ErrorCode::BadArgument,
                        SweepPage::tr("“%1” needs a name: write NAME=1, 2, 4.").arg(part).toStdString());
        }
        const auto axis =
            parseAxis(kind, part.section('=', 0, 0).toStdString(), part.section('=', 1).toStdString());
        WARPGLASS_TRY(axis);
        axes.push_back(*axis);
    }
    return {};
}

} // namespace

SweepPage::SweepPage(Workspace &workspace)
    : m_workspace(workspace)
    , m_blocks(textField(tr("Blocks"), "64, 128, 16x16",
                         tr("A list, or a range such as 32..1024*2 or 32..256+32. The grid changes to keep "
                            "the number of threads.")))
    , m_scalars(textField(tr("Scalars"), "n=1000, 2000",
                          tr("Values for scalars or parameters, each after its name.")))
    , m_macros(textField(tr("Macros"), "TILE=8, 16",
                         tr("Values for -D. The launch's formulas can name them too.")))
    , m_button(new TaskButton(workspace, tr("Sweep")))
    , m_metricChooser(shrinkingComboBox(tr("Plotted figure"), 10))
    , m_export(iconButton(Glyph::Export, tr("Export the sweep")))
    , m_state(new ElidedLabel)
    , m_table(figureTable(tr("Sweep results")))
    , m_chart(new Chart(tr("Sweep plot")))
{
    m_table->setModel(&m_model);
    setFocusProxy(m_blocks);
    QBoxLayout *results = boxRow({{m_table, 1}, {m_chart, 1}});
    flushColumn(this, {createHeader(), {results, 1}, m_state}, 4);

    connect(m_button, &TaskButton::requested, this, &SweepPage::begin);
    connect(m_button, &TaskButton::progressed, m_state, &QLabel::setText);
    connect(m_table, &QTreeView::clicked, this, [this](const QModelIndex &index) {
        const Sweep &sweep = m_model.sweep();
        const std::string &note = sweep.rows.at(index.row()).note;
        m_state->setText(qtText(note.empty() ? sweep.verdict() : note));
    });
    connect(m_metricChooser, &QComboBox::activated, this, [this](int index) {
        m_chosenMetric = m_metrics.at(index)->key;
        plot();
    });
    connect(m_export, &QToolButton::clicked, this, [this] {
        askWhereToSave(this, tr("Export the Sweep"), "sweep", {tr("Table (*.csv)"), tr("Plot (*.png)")},
                       [this](const QString &path) { exportTo(path); });
    });
    const auto reset = [this] {
        setSweep({});
        m_state->setText(
            tr("Each combination is checked, and then timed on a GPU or counted on the simulator."));
    };
    connect(&workspace.document, &Document::replaced, this, reset);
    reset();
}

QLayout *SweepPage::createHeader()
{
    auto *header = new QHBoxLayout;
    for (QLineEdit *field : {m_blocks, m_scalars, m_macros}) {
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        header->addWidget(plainLabel(field->accessibleName()));
        header->addWidget(field, 1);
        connect(field, &QLineEdit::returnPressed, m_button, &QPushButton::click);
    }
    header->addWidget(m_button);
    header->addWidget(m_metricChooser);
    header->addWidget(m_export);
    return header;
}

Result<std::vector<SweepAxis>> SweepPage::axes() const
{
    std::vector<SweepAxis> all;
    WARPGLASS_TRY(addNamedAxes(AxisKind::Scalar, m_scalars->text(), all));
    WARPGLASS_TRY(addNamedAxes(AxisKind::Define, m_macros->text(), all));
    if (!m_blocks->text().trimmed().isEmpty()) {
        WARPGLASS_TRY(addNamedAxes(AxisKind::Block, "block=" + m_blocks->text(), all));
    }
    WARPGLASS_TRY(pointsOf(all));
    return all;
}

void SweepPage::begin()
{
    const auto varied = axes();
    if (!varied) {
        m_state->setText(qtText(varied.error().message()));
        return;
    }
    const Experiment &current = m_workspace.document.experiment();
    const SweepOptions options{.axes = *varied,
                               .launch =
                                   std::min(m_workspace.selection.launch(), current.launches.size() - 1),
                               .run = m_button->runOptions()};
    m_button->begin(std::bind_front(tools::sweep, current, options), [this](const Sweep &sweep) {
        setSweep(sweep);
        m_state->setText(qtText(sweep.verdict()));
    });
}

void SweepPage::setSweep(Sweep sweep)
{
    m_model.setSweep(std::move(sweep));
    m_metrics = metricsIn(m_model.sweep());
    m_metricChooser->clear();
    for (const Metric *metric : m_metrics) {
        m_metricChooser->addItem(qtText(metric->label));
        if (metric->key == m_chosenMetric) {
            m_metricChooser->setCurrentIndex(m_metricChooser->count() - 1);
        }
    }
    m_metricChooser->setEnabled(!m_metrics.empty());
    m_export->setEnabled(m_model.rowCount() > 0);
    plot();
}

void SweepPage::plot()
{
    m_chart->setData(m_metrics.empty()
                         ? ChartData()
                         : chartOf(m_model.sweep(), *m_metrics.at(m_metricChooser->currentIndex())));
}

void SweepPage::exportTo(const QString &path)
{
    const bool isPlot = path.endsWith(".png", Qt::CaseInsensitive);
    m_workspace.tasks.start(
        [path, isPlot, sweep = m_model.sweep(),
         picture = isPlot ? m_chart->picture() : QImage()](const Progress &) {
            return isPlot ? savePng(picture, path) : platform::writeFile(path.toStdString(), sweepCsv(sweep));
        },
        tr("Exported the sweep."));
}

} // namespace warpglass::ui
