#include "ui/results/ResultsPanel.h"

#include "core/experiment/debug/Provenance.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/Workspace.h"
#include "ui/results/BufferDialog.h"
#include "ui/results/BufferFiles.h"
#include "ui/results/BufferGrids.h"
#include "ui/results/ExplanationBar.h"
#include "ui/results/PlotPane.h"
#include "ui/results/Sources.h"
#include "ui/results/StatisticsLine.h"
#include "ui/widgets/Controls.h"

#include <QActionGroup>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolTip>

namespace warpglass::ui {
namespace {

/// Laying out more text than this would hold up the window.
constexpr std::size_t mostOutputBytes = 256 << 10;

QString outputText(const JobOutcome &outcome)
{
    const bool isCut = outcome.outputCut || outcome.output.size() > mostOutputBytes;
    return qtText(std::string_view(outcome.output).substr(0, mostOutputBytes))
           + (isCut ? ResultsPanel::tr("\n… The kernel printed more than is shown here.") : QString());
}

} // namespace

ResultsPanel::ResultsPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_tabs(named<QTabBar>(tr("Buffers")))
    , m_index(textField(tr("Go to index")))
    , m_stack(new QStackedWidget)
    , m_grids(new BufferGrids(workspace))
    , m_output(named<QPlainTextEdit>(tr("Printed output")))
    , m_plot(new PlotPane(workspace))
    , m_statistics(new StatisticsLine)
    , m_files(new BufferFiles(workspace, this))
{
    createActions();
    m_output->setReadOnly(true);
    m_output->setFont(codeFont());
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_stack->addWidget(m_grids);
    m_stack->addWidget(m_output);
    setFocusProxy(m_grids);

    auto *values = new QWidget;
    flushColumn(values, {createBufferBar(), {m_stack, 1}}, 4);
    auto *sides = new QSplitter;
    sides->addWidget(values);
    sides->addWidget(m_plot);
    sides->setStretchFactor(0, 1);
    sides->setChildrenCollapsible(false);
    flushColumn(this, {{sides, 1}, new ExplanationBar(workspace), m_statistics}, 4);

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_chosenTitle = m_pages[index].title;
        showPage();
    });
    connect(&workspace.builder, &ExperimentBuilder::bound, this, &ResultsPanel::updatePages);
    connect(&workspace.runs, &RunController::recorded, this, &ResultsPanel::takeRecord);
    connect(&workspace.cellExplanation(), &CellExplanation::changed, this, &ResultsPanel::showCurrentBuffer,
            Qt::QueuedConnection);
    connect(&workspace.document, &Document::replaced, this, [this] {
        m_chosenTitle.clear();
        m_workspace.selection.pickCell(std::nullopt);
    });
    connect(&workspace.selection, &Selection::cellPicked, this, [this] {
        if (const std::optional<BufferCell> &picked = m_workspace.selection.cell()) {
            turnTo(picked->buffer);
        }
        showCurrentBuffer();
    });
    showPage();
}

bool ResultsPanel::offerFile(const QString &path)
{
    if (!BufferFiles::canImport(path)) {
        return false;
    }
    m_files->import(currentBuffer(), path);
    return true;
}

/// In a narrow panel the grids need the room more than the plot does.
void ResultsPanel::resizeEvent(QResizeEvent * /*event*/)
{
    if (width() < fontMetrics().height() * 44) {
        findChild<QSplitter *>({}, Qt::FindDirectChildrenOnly)
            ->setSizes({width() * 7 / 10, width() * 3 / 10});
    }
}

QWidget *ResultsPanel::createBufferBar()
{
    m_tabs->setExpanding(false);
    m_index->setMinimumWidth(fontMetrics().horizontalAdvance(m_index->placeholderText()) + 24);

    connect(m_index, &QLineEdit::returnPressed, this, &ResultsPanel::goToIndex);
    QToolButton *more = iconButton(Glyph::More, tr("Import, export and more"));
    more->setText(tr("Data"));
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more->setMenu(new QMenu(more));
    more->menu()->addActions(m_dataActions);

    auto *bar = new QWidget;
    flushRow(bar, {{m_tabs, 4}, {m_index, 1}, more})->setContentsMargins(0, 0, 2, 0);
    return bar;
}

void ResultsPanel::createActions()
{
    const auto add = [this](const QString &title, const QKeySequence &keys,
                            const std::function<void(bool)> &act) {
        m_dataActions.append(new QAction(title, this));
        m_dataActions.back()->setShortcut(keys);
        connect(m_dataActions.back(), &QAction::triggered, this, act);
        return m_dataActions.back();
    };
    add(tr("&Import…"), Qt::CTRL | Qt::Key_I, [this](bool) {
        m_files->askToImport(currentBuffer());
    })->setIcon(icon(Glyph::Import));
    m_exportResult = add(tr("&Export Result…"), Qt::CTRL | Qt::Key_E,
                         [this](bool) { m_files->askToExport(*m_workspace.runs.result(currentBuffer())); });
    m_exportResult->setIcon(icon(Glyph::Export));
    add(tr("Export I&nput…"), {},
        [this](bool) { m_files->askToExport(*m_workspace.builder.input(currentBuffer())); });
    add(tr("&Shape and Expectation…"), {},
        [this](bool) { (new BufferDialog(m_workspace, currentBuffer(), this))->open(); });
    add({}, {}, [](bool) {})->setSeparator(true);
    add(tr("&Go to Index"), Qt::CTRL | Qt::Key_J,
        [this](bool) { m_index->setFocus(Qt::ShortcutFocusReason); });
    auto *styles = new QActionGroup(this);
    styles->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (const auto &style :
         {std::pair(tr("&All Digits"), NumberStyle::Exact), {tr("&Hexadecimal"), NumberStyle::Hexadecimal}}) {
        const auto apply = [this, style](bool isOn) {
            m_grids->setNumberStyle(isOn ? style.second : NumberStyle::Rounded);
        };
        styles->addAction(add(style.first, {}, apply))->setCheckable(true);
    }
    m_showPlot = add(tr("&Plot"), {}, [this](bool) { showPage(); });
    m_showPlot->setCheckable(true);
    m_showPlot->setChecked(true);
}

std::vector<ResultsPanel::Page> ResultsPanel::wantedPages() const
{
    const RunController &runs = m_workspace.runs;
    std::vector<Page> pages;
    Page all{tr("All buffers")};
    bool areSlim = true;
    for (const JobBuffer &buffer : m_workspace.builder.binding().job.buffers) {
        pages.push_back({qtText(buffer.input.name), {buffer.input.name}});
        all.buffers.push_back(buffer.input.name);
        areSlim = areSlim && buffer.input.shape.size() < 2 && columnsOf(buffer.input.element).size() <= 2;
    }
    if (pages.size() > 1) {
        pages.insert(areSlim ? pages.begin() : pages.end(), all);
    }
    if (runs.record() && runs.record()->outcome && !runs.record()->outcome->output.empty()) {
        pages.push_back({tr("Printed output")});
    }
    return pages;
}

void ResultsPanel::updatePages()
{
    if (std::vector<Page> pages = wantedPages(); pages != m_pages) {
        const QSignalBlocker quiet(m_tabs);
        m_pages = std::move(pages);
        while (m_tabs->count() > 0) {
            m_tabs->removeTab(0);
        }
        for (const Page &page : m_pages) {
            const int index = m_tabs->addTab(withoutMnemonic(page.title));
            m_tabs->setCurrentIndex(page.title == m_chosenTitle ? index : m_tabs->currentIndex());
        }
        m_tabs->updateGeometry(); // A hidden tab bar does not tell its layout, and would keep no height.
    }
    showPage();
}

void ResultsPanel::showPage()
{
    const bool isOutput = !m_pages.empty() && m_pages[m_tabs->currentIndex()].buffers.empty();
    m_stack->setCurrentIndex(isOutput ? 1 : 0);
    m_plot->setVisible(m_showPlot->isChecked() && !isOutput);
    m_grids->showBuffers(m_pages.empty() ? std::vector<std::string>()
                                         : m_pages[m_tabs->currentIndex()].buffers);
    showCurrentBuffer();
}

/// Turns to what the run has to show, unless the user has chosen a page that shows something.
void ResultsPanel::takeRecord()
{
    const auto &report = m_workspace.runs.record();
    m_output->setPlainText(report && report->outcome ? outputText(*report->outcome) : QString());
    updatePages();
    if (!report || m_pages.empty()) {
        return;
    }
    const auto wrong = std::ranges::find_if_not(report->expectations, &experiment::Comparison::passed);
    const auto changed = std::ranges::find_if(
        report->results, [this](const Buffer &result) { return isNoteworthy(m_workspace, result); });
    const Buffer *shown = m_workspace.runs.result(currentBuffer());
    const bool showsNothing =
        m_stack->currentWidget() == m_grids && !(shown && isNoteworthy(m_workspace, *shown));
    if (wrong != report->expectations.end() && wrong->firstWrong) {
        m_workspace.selection.pickCell(BufferCell{wrong->actual.name, *wrong->firstWrong});
    } else if (m_pages.back().buffers.empty()
               && (m_chosenTitle.isEmpty() || changed == report->results.end())) {
        m_tabs->setCurrentIndex(m_tabs->count() - 1);
    } else if (changed != report->results.end() && showsNothing) {
        turnTo(changed->name);
    }
}

void ResultsPanel::turnTo(const std::string &buffer)
{
    const auto holds = [&](const Page &page) { return std::ranges::count(page.buffers, buffer) > 0; };
    const auto page = std::ranges::find_if(m_pages, holds);
    if (page != m_pages.end() && !holds(m_pages[m_tabs->currentIndex()])) {
        m_tabs->setCurrentIndex(static_cast<int>(page - m_pages.begin()));
    }
}

/// Of the buffers on the page, the one with the picked cell, else the first that the run changed, else the
/// first.
std::string ResultsPanel::currentBuffer() const
{
    if (m_pages.empty() || m_pages[m_tabs->currentIndex()].buffers.empty()) {
        return {};
    }
    const std::vector<std::string> &names = m_pages[m_tabs->currentIndex()].buffers;
    const std::optional<BufferCell> &picked = m_workspace.selection.cell();
    if (picked && std::ranges::count(names, picked->buffer) > 0) {
        return picked->buffer;
    }
    const auto changed = std::ranges::find_if(names, [this](const std::string &name) {
        const Buffer *result = m_workspace.runs.result(name);
        return result && isNoteworthy(m_workspace, *result);
    });
    return changed == names.end() ? names.front() : *changed;
}

void ResultsPanel::showCurrentBuffer()
{
    const std::string name = currentBuffer();
    const Buffer *input = m_workspace.builder.input(name);
    const Buffer *result = m_workspace.runs.result(name);
    const std::optional<BufferCell> &picked = m_workspace.selection.cell();
    m_statistics->showBuffers(input, result,
                              picked && picked->buffer == name ? picked->cell.column : std::string());
    m_plot->showBuffer(name);
    m_index->setEnabled(input != nullptr);
    for (QAction *action : m_dataActions) {
        action->setEnabled(action->isCheckable() || (action == m_exportResult ? result : input) != nullptr);
    }
}

void ResultsPanel::goToIndex()
{
    const Buffer &buffer = *m_workspace.builder.input(currentBuffer());
    const std::string name = buffer.name + '[' + m_index->text().toStdString() + ']';
    if (const auto element = experiment::parseElement(name, {buffer})) {
        m_workspace.selection.pickCell(BufferCell{buffer.name, {element->index}});
        m_grids->setFocus();
    } else {
        QToolTip::showText(
            m_index->mapToGlobal(m_index->rect().bottomLeft()),
            plainToolTip(tr("%1 has %2, counted from 0.").arg(qtText(buffer.name), extentText(buffer))),
            m_index);
    }
}

} // namespace warpglass::ui
