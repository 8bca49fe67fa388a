#include "ui/tune/EstimateBar.h"

#include "core/hardware/Peaks.h"
#include "ui/widgets/Controls.h"

#include <QPainter>

namespace warpglass::ui {
namespace {

QString partText(const TimePart &part)
{
    return qtText(part.info->label) + ' ' + qtText(percentText(part.share));
}

} // namespace

EstimateBar::EstimateBar()
{
    setAccessibleName(tr("Where the estimated time goes"));
    setFixedHeight(fontMetrics().height() + 8);
    hide();
}

void EstimateBar::setEstimate(const Estimate *estimate)
{
    m_parts = estimate != nullptr ? mainPartsOf(*estimate) : std::vector<TimePart>();
    QStringList words;
    std::ranges::transform(m_parts, std::back_inserter(words), partText);
    setAccessibleDescription(words.join(", "));
    setToolTip(plainToolTip(words.join('\n')));
    setVisible(!m_parts.empty());
    update();
}

void EstimateBar::paintEvent(QPaintEvent * /*event*/)
{
    constexpr double padding = 4;
    const Colors &colors = Colors::of(palette());
    QPainter painter(this);
    QRectF cell(0, 0, 0, height());
    for (const TimePart &part : m_parts) {
        cell = QRectF(cell.right(), 0, part.share * width(), height());
        QColor fill = &part == m_parts.data() ? colors.warning : colors.accent;
        fill.setAlphaF(0.3F);
        painter.fillRect(cell.adjusted(0, 0, -1, 0), fill);
        const QRectF inside = cell.adjusted(padding, 0, -padding, 0);
        const auto fits = [&](const QString &text) {
            return fontMetrics().horizontalAdvance(text) <= inside.width();
        };
        const QString text = fits(partText(part)) ? partText(part) : qtText(part.info->label);
        painter.drawText(inside, Qt::AlignVCenter, fits(text) ? text : QString());
    }
}

} // namespace warpglass::ui
