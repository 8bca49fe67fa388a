#include "ui/pictures/PicturePage.h"

#include "ui/document/Workspace.h"
#include "ui/pictures/Picture.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/Images.h"
#include "ui/widgets/LaunchChooser.h"

#include <QBoxLayout>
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
    , m_reason(mutedLabel(tr("Pictures are drawn from a run on the simulator.")))
    , m_simulate(new QPushButton(tr("Run on the simulator")))
    , m_emptyState(createEmptyState())
    , m_launches(new LaunchChooser(tr("Launch in the picture")))
    , m_round(mutedLabel())
    , m_launchRow(createLaunchRow())
{
    QToolButton *save = iconButton(Glyph::Save, tr("Save the picture as a PNG image"));
    auto *top = new QHBoxLayout;
    top->addLayout(m_controls, 1);
    top->addWidget(save);
    m_controls->addStretch();
    QBoxLayout *content = flushColumn(m_content);
    content->addLayout(top);
    content->addWidget(m_caveat);
    content->addWidget(picture, 1);
    m_content->hide();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 8, 6);
    layout->addWidget(m_launchRow);
    layout->addWidget(m_content, 1);
    layout->addWidget(m_emptyState, 1);
    setFocusProxy(m_simulate);

    connect(save, &QToolButton::clicked, this, &PicturePage::askToSave);
    connect(m_simulate, &QPushButton::clicked, &workspace.runs, &RunController::checkOnSimulator);
    connect(&workspace.runs, &RunController::recorded, this, &PicturePage::refresh);
    connect(&workspace.selection, &Selection::launchPicked, this, &PicturePage::refresh);
    connect(m_launches, &QComboBox::activated, &workspace.selection, &Selection::pickLaunch);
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
    if (!report) {
        return {};
    }
    const auto found = std::ranges::find(report->inputs, buffer, &Buffer::name);
    if (found == report->inputs.end()) {
        return {};
    }
    return found->shape.empty() ? std::vector{found->count()} : found->shape;
}

void PicturePage::addControl(QWidget *control, int stretch)
{
    m_controls->insertWidget(m_controls->count() - 1, control, stretch);
}

QSpinBox *PicturePage::addNumberField(const QString &label)
{
    auto *field = new QSpinBox;
    field->setAccessibleName(tr("%1 number").arg(label));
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
    m_reason->setWordWrap(true);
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
    QBoxLayout *layout = flushRow(row);
    layout->addWidget(m_launches, 1);
    layout->addWidget(m_round);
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
    m_launchRow->setVisible(hasChoice || round > 0);
}

void PicturePage::refresh()
{
    const experiment::RunRecord *record = m_workspace.runs.record().get();
    const LaunchRecord *launch = record ? record->launch(selection().launch()) : nullptr;
    const bool isTraced = record && record->launch(0) && record->launch(0)->trace;
    m_trace = launch ? launch->trace : nullptr;
    showLaunch(record);
    const QString whyNone = isTraced ? tr("The last run did not make this launch.")
                                     : tr("Pictures are drawn from a run on the simulator.");
    const Coverage coverage = m_trace ? takeTrace() : Coverage{whyNone};
    const bool hasPicture = coverage.whyEmpty.isEmpty();
    m_simulate->setVisible(!m_trace);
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
