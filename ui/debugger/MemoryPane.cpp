#include "ui/debugger/MemoryPane.h"

#include "ui/document/DebugSession.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QStackedWidget>

namespace warpglass::ui {
namespace {

std::optional<Buffer> bufferOf(const SharedArrayView &array)
{
    Result<BufferBuilder> builder =
        BufferBuilder::create(array.element, array.bytes.size() / array.element.size);
    if (!builder) {
        return std::nullopt;
    }
    std::ranges::copy(array.bytes, builder->bytes().begin());
    builder->setShape(array.shape);
    builder->setWritten(array.written);
    Buffer buffer = std::move(*builder).finish();
    buffer.name = array.name;
    return buffer;
}

/// The shared arrays come first, and then the buffers.
std::optional<Buffer> memoryAt(const client::DebugStop &stop, std::size_t index)
{
    const std::size_t shared = stop.view.shared.size();
    if (index < shared) {
        return bufferOf(stop.view.shared[index]);
    }
    return index - shared < stop.buffers.size() ? std::optional(stop.buffers[index - shared]) : std::nullopt;
}

/// Another block's shared memory is not an earlier state of this one's.
std::optional<Buffer> earlierMemoryAt(const client::DebugStop &stop, const client::DebugStop *earlier,
                                      std::size_t index)
{
    const std::size_t shared = stop.view.shared.size();
    if (earlier == nullptr) {
        return std::nullopt;
    }
    if (index >= shared) {
        return memoryAt(*earlier, index - shared + earlier->view.shared.size());
    }
    const bool isSameBlock =
        earlier->view.launch == stop.view.launch && earlier->view.picked.block == stop.view.picked.block;
    return isSameBlock && index < earlier->view.shared.size() ? memoryAt(*earlier, index) : std::nullopt;
}

} // namespace

MemoryPane::MemoryPane(DebugSession &debugging)
    : m_debugging(debugging)
    , m_memories(named<QComboBox>(tr("Memory to show")))
    , m_watch(new QAction(tr("Watch"), this))
    , m_pages(new QStackedWidget)
    , m_grid(named<DataGrid>(tr("Memory")))
    , m_output(named<QPlainTextEdit>(tr("Printed so far")))
{
    m_memories->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_watch->setCheckable(true);
    m_watch->setToolTip(tr("Make Continue stop wherever a thread writes the picked element"));
    m_grid->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_grid->addAction(m_watch);
    m_output->setReadOnly(true);
    m_output->setFont(codeFont());
    m_output->setFrameShape(QFrame::NoFrame);
    m_pages->addWidget(m_grid);
    m_pages->addWidget(m_output);

    auto *watch = new QToolButton;
    watch->setDefaultAction(m_watch);
    QBoxLayout *top = boxRow({headingLabel(tr("Memory")), {m_memories, 1}, watch}, 8);
    flushColumn(this, {top, {m_pages, 1}}, 4);

    connect(m_memories, &QComboBox::activated, this, [this] {
        m_chosen = m_memories->currentText();
        showMemory();
    });
    connect(m_watch, &QAction::triggered, this,
            [this] { m_debugging.breakpoints().toggleWatch(*currentElement()); });
    connect(m_grid, &DataGrid::cellPicked, this, &MemoryPane::showWatch);
    connect(&debugging.breakpoints(), &Breakpoints::changed, this, &MemoryPane::showMemory);
    connect(&debugging, &DebugSession::stopped, this, &MemoryPane::listMemories);
    connect(&debugging, &DebugSession::activeChanged, this, &MemoryPane::listMemories);
}

void MemoryPane::listMemories()
{
    m_memories->clear();
    if (const client::DebugStop *stop = m_debugging.stop()) {
        for (const SharedArrayView &array : stop->view.shared) {
            m_memories->addItem(tr("%1 (shared)").arg(qtText(array.name)));
        }
        for (const Buffer &buffer : stop->buffers) {
            m_memories->addItem(qtText(buffer.name));
        }
        if (!stop->view.output.empty()) {
            m_memories->addItem(tr("Printed output"));
        }
        m_memories->setCurrentIndex(std::max(m_memories->findText(m_chosen), 0));
    }
    showMemory();
}

void MemoryPane::showMemory()
{
    const client::DebugStop *stop = m_debugging.stop();
    const auto index = static_cast<std::size_t>(m_memories->currentIndex());
    const std::optional<Buffer> memory = stop != nullptr ? memoryAt(*stop, index) : std::nullopt;
    m_pages->setCurrentWidget(memory || stop == nullptr ? static_cast<QWidget *>(m_grid) : m_output);
    if (!memory) {
        m_grid->setTable({});
        m_output->setPlainText(stop != nullptr ? qtText(stop->view.output) : QString());
        m_output->moveCursor(QTextCursor::End);
        showWatch();
        return;
    }
    const auto annotate = [now = *memory, before = earlierMemoryAt(*stop, m_debugging.earlierStop(), index),
                           &breakpoints = m_debugging.breakpoints()](std::size_t element,
                                                                     const Column &column) -> CellNote {
        if (breakpoints.isWatched({now.name, element})) {
            return {CellMark::Edited, tr("It is watched.")};
        }
        if (before && formatCell(*before, element, column) != formatCell(now, element, column)) {
            return {CellMark::Changed, tr("It was %1.").arg(qtText(formatCell(*before, element, column)))};
        }
        return {};
    };
    m_grid->setTable(BufferTable({{*memory, annotate}}));
    m_grid->setNumberStyle(m_grid->table().isMatrix() ? NumberStyle::Rounded : NumberStyle::Exact);
    showWatch();
}

void MemoryPane::showWatch()
{
    const std::optional<NamedElement> element = currentElement();
    m_watch->setEnabled(element.has_value());
    m_watch->setChecked(element && m_debugging.breakpoints().isWatched(*element));
}

std::optional<NamedElement> MemoryPane::currentElement() const
{
    const std::optional<TableCell> cell = m_grid->currentCell();
    return cell ? std::optional(NamedElement{cell->source->buffer.name, cell->element}) : std::nullopt;
}

} // namespace warpglass::ui
