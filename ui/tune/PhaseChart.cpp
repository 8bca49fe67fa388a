#include "ui/tune/PhaseChart.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QPainter>

namespace warpglass::ui {

PhaseChart::PhaseChart()
{
    setAccessibleName(tr("Timeline"));
    setToolTip(plainToolTip(tr("The last run, by the host's clock. Load opens the device, loads the code and "
                               "allocates. The kernel's stretch includes launching it and waiting for it.")));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void PhaseChart::setPhases(std::vector<tools::Phase> phases)
{
    m_phases = std::move(phases);
    QStringList words;
    for (const tools::Phase &phase : m_phases) {
        words.append(qtText(phase.label) + ' ' + qtText(durationText(phase.milliseconds)));
    }
    setAccessibleDescription(words.join(", "));
    update();
}

void PhaseChart::paintEvent(QPaintEvent * /*event*/)
{
    const Colors &colors = Colors::of(palette());
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(colors.muted);
    const QRectF inside = rect().adjusted(6, 3, -6, -3);
    if (m_phases.empty()) {
        painter.drawText(inside, Qt::AlignCenter | Qt::TextWordWrap, tr("Run to see where the time goes."));
        return;
    }
    const auto total = sumOf<double>(m_phases, &tools::Phase::milliseconds);
    const double line =
        std::min(inside.height() / static_cast<double>(m_phases.size() + 1), 1.5 * fontMetrics().height());
    const double wordsWidth = fontMetrics().horizontalAdvance("Copy out  8.88 ms");
    const double barsLeft = inside.left() + wordsWidth + 6;
    QRectF row(inside.topLeft(), QSizeF(inside.width(), line));
    painter.drawText(row, Qt::AlignVCenter, tr("One run: %1").arg(qtText(durationText(total))));
    row.setWidth(wordsWidth);
    painter.setPen(palette().text().color());
    double start = barsLeft;
    for (const tools::Phase &phase : m_phases) {
        row.translate(0, line);
        painter.drawText(row, Qt::AlignVCenter, qtText(phase.label));
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, qtText(durationText(phase.milliseconds)));
        const double length = (inside.right() - barsLeft) * phase.milliseconds / total;
        painter.fillRect(QRectF(start, row.top() + 0.2 * line, std::max(length, 2.0), 0.6 * line),
                         phase.key == "kernel" ? colors.warning : colors.accent);
        start += length;
    }
}

} // namespace warpglass::ui
