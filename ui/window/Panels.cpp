#include "ui/window/Panels.h"

#include "ui/counters/CountersPanel.h"
#include "ui/debugger/DebugActions.h"
#include "ui/debugger/DebugPanel.h"
#include "ui/debugger/ThreadsPane.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/editor/EditorPanel.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/lessons/LessonsPanel.h"
#include "ui/pictures/AccessPage.h"
#include "ui/pictures/BufferPage.h"
#include "ui/pictures/LaunchPage.h"
#include "ui/pictures/MatrixPage.h"
#include "ui/problems/ProblemsPanel.h"
#include "ui/program/ProgramPanel.h"
#include "ui/program/ProgramSide.h"
#include "ui/results/ResultsPanel.h"
#include "ui/results/VerdictBar.h"
#include "ui/tune/TunePanel.h"
#include "ui/widgets/Controls.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace warpglass::ui {
namespace {

/// Where F1 leads from within the panel.
QWidget *withManualPlace(QWidget *panel, const char *place)
{
    panel->setProperty("manualPlace", place);
    return panel;
}

} // namespace

Panels::Panels(Workspace &workspace, Storage &storage, QMainWindow &window, const QList<Banner *> &notices)
    : m_workspace(workspace)
    , m_window(window)
    , m_editor(new EditorPanel(workspace))
    , m_problems(new ProblemsPanel(workspace))
    , m_launch(new LaunchPanel(workspace))
    , m_results(new ResultsPanel(workspace))
    , m_program(new ProgramPanel(workspace))
    , m_subjectTabs(named<QTabBar>(tr("What runs")))
    , m_subjectPages(new QStackedWidget)
    , m_lessons(new LessonsPanel(workspace, storage))
    , m_debugActions(new DebugActions(workspace, &window))
    , m_bottom(new QStackedWidget)
    , m_centre(boxColumn({}, 0))
    , m_besideEditor(flushRow(new QWidget, {{m_centre, 1}}, 1))
    , m_side(new QSplitter(Qt::Vertical))
    , m_sideTabs(named<QTabBar>(tr("Launch and pictures")))
    , m_sidePages(new QStackedWidget)
    , m_bottomPages(new QStackedWidget)
{
    window.setCentralWidget(m_besideEditor->parentWidget());
    m_centre->setContentsMargins({});
    for (Banner *notice : notices) {
        m_centre->addWidget(notice);
    }
    m_centre->addWidget(m_editor, 1);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    m_sideDock = addFixedDock(createSide(), Qt::RightDockWidgetArea);
    m_bottomDock = addFixedDock(createBottom(), Qt::BottomDockWidgetArea);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    m_lessonDock = addFixedDock(m_lessons, Qt::LeftDockWidgetArea);
    m_lessonDock->setWindowTitle(tr("Lesson"));
    m_sideDock->setWindowTitle(tr("Run and look"));
    window.setTabPosition(Qt::RightDockWidgetArea, QTabWidget::North);
    withManualPlace(m_editor, "source.md#the-editor");
    withManualPlace(m_launch, "window.md#launch-and-arguments");
    withManualPlace(m_results, "window.md#results");
    withManualPlace(m_program, "programs.md#in-the-window");
    withManualPlace(m_sidePages, "window.md#pictures");
    withManualPlace(m_lessons, "workshop.md#the-lessons");
    connect(m_lessons, &LessonsPanel::lessonChanged, this, &Panels::placeLessons);
    connect(&workspace.runs, &RunController::subjectChanged, this, &Panels::followSubject);
    connect(m_program, &ProgramPanel::launchSaved, this, &Panels::windowRequested);
}

void Panels::arrange(Layout layout)
{
    m_layout = layout;
    m_sideTabs->setVisible(layout != Layout::Basic);
    followSubject();
    placeProblems();
    placeLessons();
    chooseSidePages();
    if (layout == Layout::Learn) {
        m_lessonDock->raise();
    }
    // The debugger has no use for a trace, and a new run would take the user away from the picked cell.
    if (layout != Layout::Debug || !m_workspace.debugging().isActive()) {
        m_workspace.runs.setWatching(layout == Layout::Tune, layout != Layout::Basic);
    }
}

/// The debugger is always of a kernel alone.
void Panels::followSubject()
{
    const RunController &runs = m_workspace.runs;
    const bool showsProgram = runs.runsProgram() && !m_workspace.debugging().isActive();
    const QSignalBlocker quiet(m_subjectTabs);
    m_subjectTabs->setVisible(runs.hasProgram() && !m_workspace.debugging().isActive());
    m_subjectTabs->setCurrentIndex(showsProgram ? 0 : 1);
    m_subjectPages->setCurrentIndex(showsProgram ? 0 : 1);
    m_bottomPages->setCurrentIndex(m_layout == Layout::Tune ? 1 : 0);
    if (showsProgram) {
        m_bottomPages->setCurrentWidget(m_program);
    }
}

void Panels::host(QWidget *aboveEditor, QWidget *besideEditor)
{
    m_centre->insertWidget(0, aboveEditor);
    m_besideEditor->insertWidget(0, besideEditor);
    aboveEditor->show();
}

void Panels::fit()
{
    if (const bool shares = isNarrow() && !m_lessonDock->isHidden();
        std::exchange(m_sharesColumn, shares) != shares) {
        if (shares) {
            m_window.tabifyDockWidget(m_sideDock, m_lessonDock);
            QTimer::singleShot(0, m_layout == Layout::Learn ? m_lessonDock : m_sideDock, &QWidget::raise);
        } else {
            m_window.addDockWidget(Qt::LeftDockWidgetArea, m_lessonDock);
        }
    }
    fitSide();
    fitBottom();
}

void Panels::followWidth()
{
    if (m_sharesColumn != (isNarrow() && !m_lessonDock->isHidden())) {
        QTimer::singleShot(0, this, &Panels::fit);
    }
}

bool Panels::isNarrow() const
{
    constexpr int linesAcrossThreeColumns = 66;
    return m_window.isVisible()
           && m_window.width() < linesAcrossThreeColumns * m_window.fontMetrics().height();
}

void Panels::fitSide()
{
    if (m_sharesColumn) {
        m_window.resizeDocks({m_sideDock}, {m_window.width() * 38 / 100}, Qt::Horizontal);
        return;
    }
    const int narrow = m_launch->sizeHint().width();
    const int wide = std::max(narrow, m_window.width() * 38 / 100);
    const bool isCrowded = m_layout == Layout::Basic || !m_lessonDock->isHidden();
    m_window.resizeDocks({m_sideDock}, {isCrowded ? narrow : wide}, Qt::Horizontal);
    m_window.resizeDocks({m_lessonDock}, {m_lessons->sizeHint().width()}, Qt::Horizontal);
}

void Panels::fitBottom()
{
    const int percent = m_layout == Layout::Tune ? 50 : 44;
    const int givenToLesson = m_lessonDock->isHidden() ? 0 : 4;
    m_window.resizeDocks({m_bottomDock}, {m_window.height() * (percent - givenToLesson) / 100}, Qt::Vertical);
}

void Panels::focusLaunch()
{
    turnTo(SidePage::Launch);
    (m_subjectPages->currentIndex() == 0 ? m_subjectPages->currentWidget() : m_launch)->setFocus();
}

void Panels::focusResults()
{
    (m_bottom->currentIndex() == 0 ? m_bottomPages : m_bottom)->currentWidget()->setFocus();
}

void Panels::focusProblems()
{
    m_problems->setFocus();
}

void Panels::focusPictures()
{
    const auto page = static_cast<SidePage>(m_sideTabs->currentIndex());
    if (page == SidePage::Launch || m_sidePages->isAncestorOf(m_window.focusWidget())) {
        int next = m_sideTabs->currentIndex() + 1;
        while (next < m_sideTabs->count() && !m_sideTabs->isTabVisible(next)) {
            ++next;
        }
        turnTo(m_sideTabs->isTabVisible(next) ? static_cast<SidePage>(next) : SidePage::Threads);
    }
    m_sidePages->currentWidget()->setFocus();
}

QWidget *Panels::createSide()
{
    const auto addPage = [this](QWidget *page, const QString &title, const QString &toolTip) {
        m_sidePages->addWidget(page);
        m_sideTabs->setTabToolTip(m_sideTabs->addTab(title), toolTip);
    };
    addPage(m_launch, tr("Launch"), tr("The kernel, its dimensions and its arguments"));
    addPage(new LaunchPage(m_workspace), tr("Threads"), tr("Blocks, warps and lanes, and what each did"));
    addPage(new AccessPage(m_workspace), tr("Access"),
            tr("One warp's lanes, drawn to their sectors or banks"));
    addPage(new BufferPage(m_workspace), tr("Buffer"), tr("A buffer, coloured by who touched it"));
    addPage(new MatrixPage(m_workspace), tr("Matrix"),
            tr("Which lane holds which element, and how a tile is swizzled"));
    addPage(withManualPlace(new ThreadsPane(m_workspace), "debugger.md#looking"), tr("Debugger"),
            tr("Warps, lanes, calls and memory at this moment"));
    m_sideTabs->setExpanding(false);
    const auto offerMatrices = [this] {
        const auto &record = m_workspace.runs.record();
        const auto hasMatrices = [](const LaunchRecord &launch) {
            const auto hasLayouts = [](const std::shared_ptr<const Trace> &trace) {
                return trace && !trace->layouts.empty();
            };
            return hasLayouts(launch.trace) || std::ranges::any_of(launch.childTraces, hasLayouts);
        };
        m_sideTabs->setTabVisible(static_cast<int>(SidePage::Matrix),
                                  record && record->outcome
                                      && std::ranges::any_of(record->outcome->launches, hasMatrices));
    };
    offerMatrices();
    connect(&m_workspace.runs, &RunController::recorded, m_sideTabs, offerMatrices);
    connect(m_sideTabs, &QTabBar::currentChanged, m_sidePages, &QStackedWidget::setCurrentIndex);

    auto *tabbed = new QWidget;
    flushColumn(tabbed, {m_sideTabs, {m_sidePages, 1}}, 0);
    m_side->addWidget(withSubjectTabs(tabbed));
    m_side->setChildrenCollapsible(false);
    return m_side;
}

QWidget *Panels::withSubjectTabs(QWidget *kernelSide)
{
    m_subjectTabs->setTabToolTip(m_subjectTabs->addTab(tr("Whole program")),
                                 tr("Build with nvcc, and run main()"));
    m_subjectTabs->setTabToolTip(m_subjectTabs->addTab(tr("One kernel")),
                                 tr("Run a kernel alone, on buffers that you fill"));
    connect(m_subjectTabs, &QTabBar::currentChanged, this,
            [this](int index) { m_workspace.runs.preferProgram(index == 0); });
    m_subjectPages->addWidget(withManualPlace(new ProgramSide(m_workspace), "programs.md#in-the-window"));
    m_subjectPages->addWidget(kernelSide);
    auto *side = new QWidget;
    flushColumn(side, {m_subjectTabs, {m_subjectPages, 1}}, 0);
    return side;
}

QWidget *Panels::createBottom()
{
    m_bottomPages->addWidget(m_results);
    m_bottomPages->addWidget(withManualPlace(
        new TunePanel(m_workspace, withManualPlace(new CountersPanel(m_workspace), "checks.md#counters")),
        "measuring.md"));
    m_bottomPages->addWidget(m_program);
    auto *bottom = new QWidget;
    flushColumn(bottom, {new VerdictBar(m_workspace), {m_bottomPages, 1}}, 4);
    m_bottom->setContentsMargins(8, 4, 6, 4);
    m_bottom->addWidget(bottom);
    m_bottom->addWidget(withManualPlace(new DebugPanel(m_workspace, *m_debugActions), "debugger.md"));
    return m_bottom;
}

QDockWidget *Panels::addFixedDock(QWidget *panel, Qt::DockWidgetArea area)
{
    auto *dock = new QDockWidget;
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(panel);
    m_window.addDockWidget(area, dock);
    return dock;
}

void Panels::turnTo(SidePage page)
{
    m_sideTabs->setCurrentIndex(static_cast<int>(page));
    m_sideDock->raise();
}

void Panels::placeLessons()
{
    m_lessonDock->setVisible(m_layout == Layout::Learn
                             || (m_layout != Layout::Basic && m_lessons->isLessonOpen()));
    fit();
}

void Panels::chooseSidePages()
{
    const bool isShown = m_layout == Layout::Debug && m_workspace.debugging().isActive();
    m_sideTabs->setTabVisible(static_cast<int>(SidePage::Debugger), isShown);
    // Beside a lesson there is no room for five tabs.
    for (const SidePage picture : {SidePage::Threads, SidePage::Access, SidePage::Buffer}) {
        m_sideTabs->setTabVisible(static_cast<int>(picture), !isShown || m_lessonDock->isHidden());
    }
    m_bottom->setCurrentIndex(isShown ? 1 : 0);
    if (isShown) {
        turnTo(SidePage::Debugger);
    } else if (m_layout == Layout::Basic) {
        turnTo(SidePage::Launch);
    } else {
        turnTo(m_layout == Layout::Tune ? SidePage::Access : SidePage::Threads);
    }
}

/// The debugger needs the whole side.
void Panels::placeProblems()
{
    if (m_layout == Layout::Debug && !m_workspace.debugging().isActive()) {
        m_side->insertWidget(0, m_problems);
        m_problems->setRoom(ProblemsPanel::Room::Pane);
        m_side->setSizes({2500, 7500});
    } else {
        m_centre->addWidget(m_problems);
        m_problems->setRoom(ProblemsPanel::Room::Strip);
    }
}

} // namespace warpglass::ui
