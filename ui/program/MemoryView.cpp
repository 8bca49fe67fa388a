#include "ui/program/MemoryView.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/pictures/TimelineDrawing.h"
#include "ui/widgets/Controls.h"

#include <QEvent>
#include <QPainter>

namespace warpglass::ui {
namespace {

QString remarkOn(const MemoryBlock &block, const BlockState &state)
{
    const QMap<MemoryKind, QString> kinds{{MemoryKind::Pinned, MemoryView::tr("pinned")},
                                          {MemoryKind::Managed, MemoryView::tr("managed")},
                                          {MemoryKind::Variable, MemoryView::tr("variable")}};
    QStringList parts{qtText(bytesText(block.bytes)), kinds.value(block.kind),
                      block.device != 0 ? MemoryView::tr("GPU %1").arg(block.device) : ""};
    if (state.isFreed) {
        parts += MemoryView::tr("freed now");
    } else if (state.isWritten) {
        parts += state.stretches.empty() ? MemoryView::tr("allocated now") : MemoryView::tr("written now");
    } else if (state.isRead) {
        parts += MemoryView::tr("read now");
    }
    parts.removeAll("");
    return parts.join(", ");
}

} // namespace

MemoryView::MemoryView()
{
    onEvents(this, {QEvent::FontChange}, [this] { fit(); });
    setAccessibleName(tr("Memory"));
}

void MemoryView::showMoment(std::shared_ptr<const experiment::RunRecord> record,
                            std::optional<std::size_t> call)
{
    m_record = std::move(record);
    m_rows.clear();
    if (m_record && call && !m_record->program->timeline.blocks.empty()) {
        const std::vector<BlockState> states = memoryAfter(m_record->program->timeline, *call);
        addRows(tr("Host"), states, true);
        addRows(tr("Device"), states, false);
    }
    QStringList lines;
    for (const Row &row : m_rows) {
        lines += row.remark.isEmpty() ? row.title : row.title + ": " + row.remark;
    }
    setAccessibleDescription(lines.join('\n'));
    fit();
}

void MemoryView::addRows(const QString &heading, const std::vector<BlockState> &states, bool isOnHost)
{
    constexpr int mostBlocks = 100;
    m_rows.push_back({heading});
    const std::size_t headingRow = m_rows.size() - 1;
    int count = 0;
    for (const BlockState &state : states) {
        const MemoryBlock &block = m_record->program->timeline.block(state.block);
        const bool belongs =
            (block.kind == MemoryKind::Pageable || block.kind == MemoryKind::Pinned) == isOnHost;
        if (belongs && (++count <= mostBlocks || state.isWritten || state.isRead)) {
            m_rows.push_back(
                {block.name.empty() ? tr("From %1").arg(qtText(toText(block.location))) : qtText(block.name),
                 remarkOn(block, state), &block, state});
        }
    }
    if (count == 0 || count > mostBlocks) {
        m_rows[headingRow].remark = count == 0 ? tr("nothing") : tr("the first of %1").arg(count);
    }
}

int MemoryView::heightOf(const Row &row) const
{
    return fontMetrics().height() * (row.block != nullptr ? 9 : 6) / 4;
}

void MemoryView::fit()
{
    const int rows = sumOf<int>(m_rows, [this](const Row &row) { return heightOf(row); });
    setMinimumHeight(rows + 2 * fontMetrics().height());
    update();
}

void MemoryView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    const QColor muted = Colors::of(palette()).muted;
    if (m_rows.empty()) {
        painter.setPen(muted);
        painter.drawText(rect(), Qt::AlignTop | Qt::TextWordWrap,
                         tr("After a run on the simulator, pick a call in the timeline to see the memory at "
                            "that moment."));
        return;
    }
    const int line = fontMetrics().height();
    int top = 0;
    for (const Row &row : m_rows) {
        const QRect text(0, top + (row.block != nullptr ? 0 : line / 3), width(), line);
        painter.setFont(font());
        painter.setPen(muted);
        painter.drawText(text, Qt::AlignRight, row.remark);
        painter.setFont(row.block != nullptr ? font() : boldFont().resolve(font()));
        painter.setPen(palette().color(QPalette::WindowText));
        const int room = width() - fontMetrics().horizontalAdvance(row.remark) - line;
        painter.drawText(text, Qt::AlignLeft,
                         painter.fontMetrics().elidedText(row.title, Qt::ElideRight, room));
        if (row.block != nullptr) {
            paintBar(painter, row, {1, top + line + 2, width() - 3, line * 3 / 4});
        }
        top += heightOf(row);
    }
    painter.setFont(font());
    paintLegend(painter, top + line / 2);
}

/// The host's own writes are not seen, so its memory is never shown as unset. Nor is any without the checks.
void MemoryView::paintBar(QPainter &painter, const Row &row, const QRect &bar) const
{
    const Colors &colors = Colors::of(palette());
    const bool mayBeUnset = row.block->kind == MemoryKind::Device && m_record->program->isChecked;
    painter.setOpacity(row.state.isFreed ? 0.35 : 1);
    painter.fillRect(bar, mayBeUnset ? QBrush(colors.muted, Qt::BDiagPattern)
                                     : blend(palette().color(QPalette::Base), colors.muted, 0.2F));
    const double scale = bar.width() / static_cast<double>(std::max<std::uint64_t>(row.block->bytes, 1));
    for (const WrittenStretch &stretch : row.state.stretches) {
        const double length = std::max(scale * static_cast<double>(stretch.end - stretch.begin), 2.0);
        painter.fillRect(
            QRectF(bar.left() + scale * static_cast<double>(stretch.begin), bar.top(), length, bar.height()),
            qtColor(pictures::colorOf(stretch.writer, paletteOf(palette()))));
    }
    const bool isInUse = row.state.isRead || row.state.isWritten;
    painter.setPen(QPen(isInUse ? palette().color(QPalette::WindowText) : colors.border, isInUse ? 2 : 1));
    painter.drawRect(bar);
    painter.setOpacity(1);
}

void MemoryView::paintLegend(QPainter &painter, int top) const
{
    const Colors &colors = Colors::of(palette());
    const int line = fontMetrics().height();
    const std::array<std::pair<QBrush, QString>, 3> entries{
        {{QBrush(colors.muted, Qt::BDiagPattern), tr("unset")},
         {qtColor(pictures::colorOf(CallKind::Copy, paletteOf(palette()))), tr("copied or set")},
         {qtColor(pictures::colorOf(CallKind::Launch, paletteOf(palette()))), tr("computed")}}};
    int left = 1;
    for (const auto &[brush, text] : entries) {
        painter.setPen(colors.border);
        painter.setBrush(brush);
        painter.drawRect(left, top + 2, line - 4, line - 4);
        painter.setPen(colors.muted);
        painter.drawText(left + line, top + fontMetrics().ascent(), text);
        left += line * 3 / 2 + fontMetrics().horizontalAdvance(text);
    }
}

} // namespace warpglass::ui
