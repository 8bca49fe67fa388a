#include "ui/results/BufferGrids.h"

#include "core/base/Wording.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/Workspace.h"
#include "ui/results/Sources.h"
#include "ui/results/TableDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

/// Marks cells that were copied from a grid, and so have no header, whatever their first row looks like.
constexpr const char *ownCellsFormat = "application/x-warpglass-cells";

BufferCell bufferCellOf(const TableCell &cell)
{
    return {cell.source->buffer.name, {cell.element, cell.column->path}};
}

void addCommand(DataGrid *grid, const QString &title, const QKeySequence &keys,
                const std::function<void()> &command)
{
    grid->addAction(title, keys, grid, command)->setShortcutContext(Qt::WidgetShortcut);
}

} // namespace

BufferGrids::BufferGrids(Workspace &workspace)
    : m_workspace(workspace)
    , m_inputs(new DataGrid)
    , m_results(new DataGrid)
    , m_inputTitle(addPane(m_inputs, tr("Input")))
    , m_resultTitle(addPane(m_results, tr("Result")))
{
    setChildrenCollapsible(false);
    setFocusProxy(m_inputs);
    m_inputs->setEditable(true);
    m_inputs->setPlaceholder(tr("The kernel's buffers appear here."));
    addCommand(m_inputs, tr("&Paste"), QKeySequence::Paste, [this] { paste(); });
    addCommand(m_inputs, tr("&Restore the Fill"), QKeySequence::Delete, [this] { restoreFill(); });

    connect(m_inputs, &DataGrid::cellEdited, this, &BufferGrids::editCell);
    connect(m_inputs, &DataGrid::scrolled, this, [this] { m_results->scrollTo(m_inputs->firstInView()); });
    connect(m_results, &DataGrid::scrolled, this, [this] { m_inputs->scrollTo(m_results->firstInView()); });
    connect(&workspace.selection, &Selection::cellPicked, this, &BufferGrids::followSelection);
    for (DataGrid *grid : {m_inputs, m_results}) {
        connect(&workspace.cellExplanation(), &CellExplanation::changed, grid->viewport(),
                qOverload<>(&QWidget::update));
    }
}

void BufferGrids::showBuffers(const std::vector<std::string> &names)
{
    const RunController &runs = m_workspace.runs;
    std::vector<TableSource> inputs;
    std::vector<TableSource> results;
    std::vector<TableSource> noteworthy;
    for (const std::string &name : names) {
        if (const Buffer *input = m_workspace.builder.input(name)) {
            inputs.push_back(inputSource(m_workspace, *input));
        }
        if (const Buffer *result = runs.result(name)) {
            results.push_back(resultSource(m_workspace, *result));
            if (isNoteworthy(m_workspace, *result)) {
                noteworthy.push_back(results.back());
            }
        }
    }
    m_isOutOfDate = !results.empty() && !runs.isRecordCurrent();
    m_results->setPlaceholder(runs.isRecordCurrent() ? tr("This run left no result.")
                                                     : tr("Press Run to see the result."));
    m_inputs->setTable(BufferTable(std::move(inputs)));
    m_results->setTable(BufferTable(std::move(noteworthy.empty() ? results : noteworthy)));
    setNumberStyle(m_style);
    if (!m_results->selection()) {
        m_results->scrollTo(m_inputs->firstInView());
    }
    followSelection();
}

void BufferGrids::setNumberStyle(NumberStyle style)
{
    m_style = style;
    const auto applyTo = [style](DataGrid *grid) {
        const bool rounds = style == NumberStyle::Rounded;
        const bool canRound = grid->table().isMatrix() && grid->table().hasFloats();
        grid->setNumberStyle(rounds && !canRound ? NumberStyle::Exact : style);
        return grid->accessibleName() + (rounds && canRound ? tr(", rounded") : QString());
    };
    m_inputTitle->setText(applyTo(m_inputs));
    m_resultTitle->setText(applyTo(m_results) + (m_isOutOfDate ? tr(" (out of date)") : QString()));
}

QLabel *BufferGrids::addPane(DataGrid *grid, const QString &title)
{
    QLabel *heading = headingLabel(title);
    heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    heading->setIndent(4);
    auto *pane = new QWidget;
    flushColumn(pane, {heading, grid}, 3);
    addWidget(pane);

    grid->setAccessibleName(title);
    grid->setContextMenuPolicy(Qt::ActionsContextMenu);
    addCommand(grid, tr("&Copy"), QKeySequence::Copy, [this, grid] { copy(*grid); });
    connect(grid, &DataGrid::cellPicked, this, [this, grid] {
        if (const std::optional<TableCell> cell = grid->currentCell()) {
            m_workspace.selection.pickCell(bufferCellOf(*cell));
        }
    });
    return heading;
}

void BufferGrids::followSelection()
{
    const std::optional<BufferCell> &picked = m_workspace.selection.cell();
    for (DataGrid *grid : {m_inputs, m_results}) {
        grid->setCurrent(
            picked ? grid->table().positionOf(picked->buffer, picked->cell.element, picked->cell.column)
                   : std::nullopt);
    }
}

void BufferGrids::editCell(const TableCell &cell, const QString &text)
{
    const BufferCell edited = bufferCellOf(cell);
    m_workspace.document.change(tr("Edit %1").arg(cell.name()), [&](Experiment &experiment) {
        experiment.edits[edited.buffer][edited.cell] = text.toStdString();
    });
}

void BufferGrids::copy(const DataGrid &grid)
{
    const std::optional<GridRange> range = grid.selection();
    if (!range) {
        return;
    }
    const auto text = std::make_shared<QString>();
    m_workspace.tasks.start(
        [text, table = grid.table(), range](const Progress &) -> Result<> {
            if (std::cmp_greater(range->cellCount(), maxClipboardCells)) {
                return fail(ErrorCode::BadArgument, "That is more cells than a spreadsheet takes.",
                            "Export the buffer instead.");
            }
            *text = table.tabSeparated(*range, NumberStyle::Exact);
            return {};
        },
        tr("Copied %1.").arg(qtText(countText(range->cellCount(), "cell"))),
        [text] {
            auto *content = new QMimeData;
            content->setText(*text);
            content->setData(ownCellsFormat, {});
            QGuiApplication::clipboard()->setMimeData(content);
        });
}

void BufferGrids::paste()
{
    const QMimeData *content = QGuiApplication::clipboard()->mimeData();
    if (const std::optional<GridRange> range = m_inputs->selection(); range && content) {
        TableOptions options;
        if (content->hasFormat(ownCellsFormat)) {
            options.header = 0;
        }
        pasteText(*range, content->text(), options);
    }
}

/// Text that is ambiguous is shown to the user first.
void BufferGrids::pasteText(const GridRange &range, const QString &text, const TableOptions &options)
{
    const auto editsFor = std::bind_front(editsForPaste, m_inputs->table(), range, text);
    const auto edits = std::make_shared<Result<EditsByBuffer>>();
    const auto preview = std::make_shared<TablePreview>();
    const auto read = [=](const Progress &) {
        *edits = editsFor(TableRequest{options, preview.get()});
        return *edits || !preview->choices.empty() ? Result<>() : fail(edits->error());
    };
    m_workspace.tasks.start(read, {}, [=, this] {
        if (*edits) {
            applyPaste(std::move(**edits));
            emit m_workspace.tasks.succeeded(tr("Pasted %1").arg(qtText(preview->reading.text())));
            return;
        }
        const auto attempt = [editsFor](const TableRequest &request, const Progress &) {
            return editsFor(request).map([](const EditsByBuffer &) {});
        };
        auto *dialog = new TableDialog(tr("Paste"), attempt, options, this);
        connect(dialog, &QDialog::accepted, this, [=, this] { pasteText(range, text, dialog->options()); });
        dialog->open();
    });
}

void BufferGrids::applyPaste(EditsByBuffer edits)
{
    m_workspace.document.change(tr("Paste"), [&](Experiment &experiment) {
        for (auto &[buffer, cells] : edits) {
            cells.merge(experiment.edits[buffer]);
            experiment.edits[buffer] = std::move(cells);
        }
    });
}

void BufferGrids::restoreFill()
{
    const std::optional<GridRange> range = m_inputs->selection();
    m_workspace.document.change(tr("Restore the Fill"), [&](Experiment &experiment) {
        for (auto &entry : experiment.edits) {
            std::erase_if(entry.second, [&](const auto &edit) {
                const auto position =
                    m_inputs->table().positionOf(entry.first, edit.first.element, edit.first.column);
                return range && position && range->contains(*position);
            });
        }
    });
}

} // namespace warpglass::ui
