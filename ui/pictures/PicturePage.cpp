#include "ui/pictures/PicturePage.h"

#include "core/base/Containers.h"
#include "core/report/BufferText.h"
#include "ui/document/Workspace.h"
#include "ui/pictures/Picture.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/Images.h"
#include "ui/widgets/LaunchChooser.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>

namespace warpglass::ui {

PicturePage::PicturePage(Workspace &workspace, Picture *picture, QString fileName)
    : m_workspace(workspace)
    , m_picture(picture)
    , m_fileName(std::move(fileName))
    , m_content(new QWidget)
    , m_controls(new QHBoxLayout)
    , m_caveat(new Banner)
    , m_reason(noteLabel(tr("Pictures are drawn from a run on the simulator.")))
    , m_simulate(new QPushButton(tr("Run on the simulator")))
    , m_emptyState(createEmptyState())
    , m_launches(new LaunchChooser(tr("Launch in the picture")))
    , m_grids(shrinkingComboBox(tr("Grid in the picture"), 14))
    , m_round(mutedLabel())
    , m_launchRow(createLaunchRow())
{
    QToolButton *save = iconButton(Glyph::Save, tr("Save the picture as a PNG image"));
    QBoxLayout *top = boxRow({{m_controls, 1}, save});
    m_controls->addStretch();
    flushColumn(m_content, {top, m_caveat, {picture, 1}});
    m_content->hide();

    setLayout(boxColumn({m_launchRow, {m_content, 1}, {m_emptyState, 1}}));
    layout()->setContentsMargins(4, 4, 8, 6);
    setFocusProxy(m_simulate);

    connect(save, &QToolButton::clicked, this, &PicturePage::askToSave);
    connect(m_simulate, &QPushButton::clicked, &workspace.runs, &RunController::checkOnSimulator);
    connect(&workspace.runs, &RunController::recorded, this, &PicturePage::refresh);
    connect(&workspace.selection, &Selection::launchPicked, this, &PicturePage::refresh);
    connect(&workspace.selection, &Selection::childGridPicked, this, &PicturePage::refresh);
    connect(m_launches, &QComboBox::activated, &workspace.selection, &Selection::pickLaunch);
    connect(m_grids, &QComboBox::activated, &workspace.selection, &Selection::pickChildGrid,
            Qt::QueuedConnection);
    connect(&workspace.runs, &RunController::stateChanged, this, &PicturePage::showCaveat);
    for (const auto signal : {&Selection::threadPicked, &Selection::linePicked, &Selection::cellPicked}) {
        connect(&workspace.selection, signal, this, [this] {
            if (m_trace) {
                followSelection();
            }
        });
    }
}

Selection &PicturePage::selection() const
{
    return m_workspace.selection;
}

QString PicturePage::kernelName(const Trace &trace) const
{
    return qtText(m_workspace.runs.record()->compilation->nameOfKernel(trace.symbol));
}

std::optional<ThreadId> PicturePage::pickedThread() const
{
    const std::optional<ThreadCoordinates> &picked = selection().gridThread();
    return picked ? threadIdOf(*picked, m_trace->shape()) : std::nullopt;
}

void PicturePage::pickThread(ThreadId number)
{
    number.thread = std::min<std::uint64_t>(number.thread, m_trace->block.volume() - 1);
    selection().pickThread(coordinatesOf(number, m_trace->shape()));
}

std::vector<std::size_t> PicturePage::shapeOf(const std::string &buffer) const
{
    const auto &report = m_workspace.runs.record();
    const Buffer *input = report ? findBy(report->inputs, buffer, &Buffer::name) : nullptr;
    return input ? warpglass::shapeOf(*input) : std::vector<std::size_t>();
}

void PicturePage::addControl(QWidget *control, int stretch)
{
    m_controls->insertWidget(m_controls->count() - 1, control, stretch);
}

QSpinBox *PicturePage::addNumberField(const QString &label)
{
    auto *field = named<QSpinBox>(tr("%1 number").arg(label));
    field->setKeyboardTracking(false);
    field->setAccelerated(true);
    addControl(plainLabel(label));
    addControl(field);
    return field;
}

void PicturePage::showNumber(QSpinBox &field, std::uint64_t number, std::uint64_t count)
{
    constexpr std::uint64_t greatest = std::numeric_limits<int>::max();
    const QSignalBlocker quiet(field);
    field.setMaximum(static_cast<int>(std::min(count - 1, greatest)));
    field.setValue(static_cast<int>(std::min(number, greatest)));
}

QWidget *PicturePage::createEmptyState()
{
    m_reason->setAlignment(Qt::AlignCenter);
    auto *invitation = new QWidget;
    auto *layout = new QVBoxLayout(invitation);
    layout->addStretch();
    layout->addWidget(m_reason);
    layout->addWidget(m_simulate, 0, Qt::AlignHCenter);
    layout->addStretch();
    return invitation;
}

QWidget *PicturePage::createLaunchRow()
{
    auto *row = new QWidget;
    flushRow(row, {{m_launches, 1}, {m_grids, 1}, m_round});
    row->hide();
    return row;
}

void PicturePage::showLaunch(const experiment::RunRecord *record)
{
    const Job *job = record && record->job ? &*record->job : nullptr;
    const bool hasChoice =
        m_launches->setLaunches(job, job ? record->compilation.get() : nullptr, selection().launch());
    const std::uint64_t round = m_trace ? m_trace->launch.round : 0;
    m_round->setText(round > 0 ? tr("Round %L1").arg(round + 1) : QString());
    const bool hasChildren = showGrids(record ? record->launch(selection().launch()) : nullptr);
    m_launches->setVisible(hasChoice || !hasChildren);
    m_launchRow->setVisible(hasChoice || hasChildren || round > 0);
}

/// Returns whether the launch has child grids to choose from.
bool PicturePage::showGrids(const LaunchRecord *launch)
{
    const bool hasChildren = launch && launch->childGrids > 0;
    m_grids->clear();
    m_grids->setVisible(hasChildren);
    if (!hasChildren) {
        return false;
    }
    m_grids->addItem(tr("Parent: %1").arg(kernelName(*launch->trace)));
    for (const std::shared_ptr<const Trace> &child : launch->childTraces) {
        m_grids->addItem(tr("Child grid %L1 of %L2: %3")
                             .arg(child->launch.child)
                             .arg(launch->childGrids)
                             .arg(kernelName(*child)));
    }
    m_grids->setCurrentIndex(m_trace ? static_cast<int>(m_trace->launch.child) : -1);
    return true;
}

QString PicturePage::whyNoTrace(const experiment::RunRecord *record) const
{
    if (!record || !record->launch(0) || !record->launch(0)->trace) {
        return tr("Pictures are drawn from a run on the simulator.");
    }
    return record->launch(selection().launch())
               ? tr("Only the first %1 child grids are traced.").arg(maxTracedChildren)
               : tr("The last run did not make this launch.");
}

void PicturePage::refresh()
{
    const experiment::RunRecord *record = m_workspace.runs.record().get();
    const LaunchRecord *launch = record ? record->launch(selection().launch()) : nullptr;
    // An earlier run may have had more children.
    const bool isChildPicked = launch && selection().childGrid() <= launch->childGrids;
    m_trace = launch ? launch->traceOf(isChildPicked ? selection().childGrid() : 0) : nullptr;
    showLaunch(record);
    const Coverage coverage = m_trace ? takeTrace() : Coverage{whyNoTrace(record)};
    const bool hasPicture = coverage.whyEmpty.isEmpty();
    m_simulate->setVisible(!launch || !launch->trace);
    if (hasPicture) {
        followSelection();
    } else {
        m_trace.reset();
    }
    m_reason->setText(coverage.whyEmpty);
    m_cut = coverage.cut;
    showCaveat();
    m_emptyState->setVisible(!hasPicture);
    m_content->setVisible(hasPicture);
    setFocusProxy(hasPicture ? static_cast<QWidget *>(m_picture) : m_simulate);
}

void PicturePage::showCaveat()
{
    if (m_trace && !m_workspace.runs.isRecordCurrent()) {
        m_caveat->showMessage(Tone::Neutral, tr("This is from before the last change."));
    } else {
        m_caveat->showMessage(Tone::Warning, m_cut);
    }
}

void PicturePage::askToSave()
{
    askWhereToSave(this, tr("Save Picture"), m_fileName, {tr("PNG image (*.png)")},
                   [this, image = m_picture->image()](const QString &path) {
                       const auto save = [image, path](const Progress &) { return savePng(image, path); };
                       m_workspace.tasks.start(save, tr("Saved %1.").arg(path));
                   });
}

} // namespace warpglass::ui
