#include "ui/devices/DevicePicture.h"

#include "core/hardware/GpuProfiles.h"
#include "ui/widgets/Controls.h"

#include <QKeyEvent>
#include <QPainter>

namespace warpglass::ui {
namespace {

using Kind = DiagramPart::Kind;

constexpr double padding = 8;
constexpr double cornerRadius = 5;

/// Points both ways, upright in a square.
QPolygonF arrowIn(const QRectF &square)
{
    const QPolygonF unit({{0.5, 0},
                          {1, 0.33},
                          {0.7, 0.33},
                          {0.7, 0.67},
                          {1, 0.67},
                          {0.5, 1},
                          {0, 0.67},
                          {0.3, 0.67},
                          {0.3, 0.33},
                          {0, 0.33}});
    return QTransform(square.width(), 0, 0, square.height(), square.left(), square.top()).map(unit);
}

} // namespace

DevicePicture::DevicePicture()
{
    setAccessibleName(tr("Picture of the device"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void DevicePicture::setDevice(const DeviceInfo &device)
{
    m_gpu = device;
    pick({});
}

DeviceDiagram DevicePicture::diagram() const
{
    return {m_gpu.value_or(DeviceInfo()), QRectF(1, 1, width() - 2, captionBox().top() - padding),
            static_cast<double>(fontMetrics().height())};
}

QString DevicePicture::caption() const
{
    if (m_picked) {
        return diagram().parts.at(*m_picked).explanation;
    }
    const QString hint = tr("Point at a part, or use the arrow keys, to learn what it does.");
    if (m_gpu && m_gpu->id.isSimulator()) {
        return tr("The simulator has the limits of the %1, none of its speed, and this computer's memory. ")
                   .arg(qtText(profileOf(m_gpu->id).label))
               + hint;
    }
    return tr("Rates are peaks in theory. ") + hint;
}

QSize DevicePicture::minimumSizeHint() const
{
    return {fontMetrics().averageCharWidth() * 70, fontMetrics().height() * 21};
}

void DevicePicture::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_gpu) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const DeviceDiagram shown = diagram();
    for (qsizetype index = 0; index < shown.parts.size(); ++index) {
        paintPart(painter, shown.parts[index], index == m_picked);
        paintWords(painter, shown.parts[index]);
    }
    paintMagnifier(painter, shown);
    painter.setFont(font());
    painter.setPen(m_picked ? palette().text().color() : Colors::of(palette()).muted);
    painter.drawText(captionBox(), Qt::TextWordWrap, caption());
}

void DevicePicture::mouseMoveEvent(QMouseEvent *event)
{
    const QList<DiagramPart> parts = diagram().parts;
    std::optional<qsizetype> innermost;
    for (qsizetype index = 0; index < parts.size(); ++index) {
        innermost = parts[index].box.contains(event->position()) ? index : innermost;
    }
    if (innermost != m_picked) {
        pick(innermost);
    }
}

void DevicePicture::leaveEvent(QEvent * /*event*/)
{
    pick({});
}

void DevicePicture::keyPressEvent(QKeyEvent *event)
{
    const qsizetype count = diagram().parts.size();
    if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Right) {
        pick((m_picked.value_or(-1) + 1) % count);
    } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Left) {
        pick((m_picked.value_or(0) + count - 1) % count);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void DevicePicture::pick(std::optional<qsizetype> part)
{
    m_picked = part;
    setAccessibleDescription(caption());
    update();
}

QRectF DevicePicture::captionBox() const
{
    const double tall = 2.0 * fontMetrics().lineSpacing();
    return {2, height() - tall, width() - 4.0, tall};
}

QRectF DevicePicture::cellArea(const DiagramPart &part) const
{
    return part.box.adjusted(padding, 1.6 * fontMetrics().height(), -padding, -padding);
}

void DevicePicture::paintPart(QPainter &painter, const DiagramPart &part, bool isPicked) const
{
    const Colors &colors = Colors::of(palette());
    const QColor background = palette().base().color();
    const QColor foreground = part.kind == Kind::Storage ? colors.success : colors.accent;
    painter.setPen(
        isPicked ? QPen(palette().text(), 2)
                 : QPen(part.kind == Kind::Frame ? colors.border : blend(background, foreground, 0.45F)));
    if (part.kind == Kind::Link) {
        painter.setBrush(blend(background, foreground, 0.45F));
        painter.drawPolygon(arrowIn({part.box.left() + 2 * padding, part.box.top() + 2,
                                     part.box.height() * 0.6, part.box.height() - 4}));
        return;
    }
    painter.setBrush(part.kind == Kind::Frame ? background : blend(background, foreground, 0.12F));
    painter.drawRoundedRect(part.box, cornerRadius, cornerRadius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(background, foreground, 0.5F));
    for (const QRectF &cell : cellsIn(cellArea(part), part.cells)) {
        painter.drawRoundedRect(cell, 2, 2);
    }
}

/// A tall part with nothing else in it has its detail below its title, and any other has it beside.
void DevicePicture::paintWords(QPainter &painter, const DiagramPart &part) const
{
    const double line = fontMetrics().height();
    const bool hasTwoLines = part.kind == Kind::Storage && part.box.height() > 2 * line;
    QRectF title(part.box.left() + padding, part.box.top() + 0.35 * line, part.box.width() - 2 * padding,
                 line);
    if (part.kind == Kind::Link) {
        title.moveTop(part.box.center().y() - line / 2);
        title.setLeft(title.left() + part.box.height());
    }
    const QFont bold = boldFont().resolve(font());
    const QString name =
        QFontMetrics(bold).elidedText(part.title, Qt::ElideRight, static_cast<int>(title.width()));
    painter.setFont(bold);
    painter.setPen(palette().text().color());
    painter.drawText(title, Qt::AlignLeft, name);
    const QRectF detail = hasTwoLines
                              ? title.translated(0, line)
                              : title.adjusted(QFontMetrics(bold).horizontalAdvance(name) + padding, 0, 0, 0);
    painter.setFont(font());
    painter.drawText(detail, Qt::AlignLeft,
                     fontMetrics().elidedText(part.detail, Qt::ElideRight, static_cast<int>(detail.width())));
}

/// Lines from the multiprocessor nearest to the opened one, to that one's corners.
void DevicePicture::paintMagnifier(QPainter &painter, const DeviceDiagram &shown) const
{
    const DiagramPart &all = shown.parts[shown.multiprocessors];
    const QList<QRectF> cells = cellsIn(cellArea(all), all.cells);
    if (cells.isEmpty()) {
        return;
    }
    const QRectF cell = std::ranges::max(cells, {}, &QRectF::right);
    const QRectF opened = shown.parts[shown.opened].box;
    const QColor accent = Colors::of(palette()).accent;
    painter.setPen(Qt::NoPen);
    painter.setBrush(accent);
    painter.drawRoundedRect(cell, 2, 2);
    painter.setPen(QPen(accent, 1, Qt::DashLine));
    painter.drawLine(cell.topRight(), opened.topLeft() + QPointF(0, cornerRadius));
    painter.drawLine(cell.bottomRight(), opened.bottomLeft() - QPointF(0, cornerRadius));
}

} // namespace warpglass::ui
