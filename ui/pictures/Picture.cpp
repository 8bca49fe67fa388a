#include "ui/pictures/Picture.h"

#include "ui/widgets/PainterCanvas.h"

#include <QKeyEvent>
#include <QPainter>

namespace warpglass::ui {
namespace {

constexpr double margin = 10;
constexpr double gap = 6;
constexpr int textFlags = Qt::AlignLeft | Qt::AlignTop | Qt::TextWordWrap;

double heightOf(const QString &text, const QFont &font, double width)
{
    return text.isEmpty() ? 0 : QFontMetricsF(font).boundingRect({0, 0, width, 0}, textFlags, text).height();
}

} // namespace

Picture::Picture(const QString &name, std::unique_ptr<pictures::Drawing> drawing)
    : m_drawing(std::move(drawing))
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

QImage Picture::image()
{
    constexpr int scale = 2;
    QImage image(size() * scale, QImage::Format_RGB32);
    image.setDotsPerMeterX(qRound(logicalDpiX() / 0.0254));
    image.setDotsPerMeterY(qRound(logicalDpiY() / 0.0254));
    QPainter painter(&image);
    painter.scale(scale, scale);
    painter.setFont(font());
    paintAll(painter);
    return image;
}

QSize Picture::minimumSizeHint() const
{
    return {240, 200};
}

void Picture::refresh()
{
    m_words = m_drawing->wording();
    setAccessibleDescription(QStringList{m_words.title, m_words.subtitle, m_words.caption}.join('\n'));
    update();
}

pictures::Drawing &Picture::drawing()
{
    m_drawing->setSurface(surfaceOf(*this, frame().drawing));
    return *m_drawing;
}

void Picture::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    paintAll(painter);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(palette().color(hasFocus() ? QPalette::Highlight : QPalette::Mid));
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
}

void Picture::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::LeftButton) {
        emit pressed(event->position());
    }
}

void Picture::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        emit pressed(event->position());
    }
}

void Picture::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        emit stepped(key == Qt::Key_Right ? 1 : -1, 0);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        emit stepped(0, key == Qt::Key_Down ? 1 : -1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

Picture::Frame Picture::frame() const
{
    const QRectF inside = QRectF(rect()).adjusted(margin, gap, -margin, -gap);
    const double width = inside.width();
    Frame frame;
    frame.title = {inside.topLeft(), QSizeF(width, heightOf(m_words.title, titleFont(), width))};
    frame.subtitle = {frame.title.bottomLeft(), QSizeF(width, heightOf(m_words.subtitle, font(), width))};

    // Two lines are kept for the caption, so that the drawing does not move under the pointer.
    const double captionHeight = std::max(heightOf(m_words.caption, font(), width), 2 * lineHeight() + 1);
    frame.caption = {inside.left(), inside.bottom() - captionHeight, width, captionHeight};
    frame.legend = legendPlaces(width);
    const double legendTop =
        frame.caption.top() - gap - (frame.legend.isEmpty() ? 0 : frame.legend.back().bottom());
    for (QRectF &place : frame.legend) {
        place.translate(inside.left(), legendTop);
    }
    frame.drawing = {QPointF(inside.left(), frame.subtitle.bottom() + 1.5 * gap),
                     QPointF(inside.right(), legendTop - 1.5 * gap)};
    return frame;
}

QList<QRectF> Picture::legendPlaces(double width) const
{
    QList<QRectF> places;
    QPointF next;
    for (const pictures::LegendEntry &entry : m_words.legend) {
        const QSizeF size(lineHeight() + gap + fontMetrics().horizontalAdvance(entry.text), lineHeight());
        if (next.x() > 0 && next.x() + size.width() > width) {
            next = {0, next.y() + lineHeight() + 2};
        }
        places.append({next, size});
        next.rx() += size.width() + 2 * gap;
    }
    return places;
}

QFont Picture::titleFont() const
{
    QFont title = font();
    title.setBold(true);
    title.setPointSizeF(title.pointSizeF() * 1.08);
    return title;
}

void Picture::paintAll(QPainter &painter)
{
    const pictures::Drawing &content = drawing();
    PainterCanvas canvas(painter);
    const Frame places = frame();
    const QColor foreground = palette().text().color();
    painter.fillRect(rect(), palette().base());
    painter.setPen(foreground);
    painter.setFont(titleFont());
    painter.drawText(places.title, textFlags, m_words.title);
    painter.setFont(font());
    painter.drawText(places.caption, textFlags, m_words.caption);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(places.subtitle, textFlags, m_words.subtitle);
    for (qsizetype index = 0; index < places.legend.size(); ++index) {
        const QRectF &place = places.legend[index];
        m_words.legend[index].drawSample(canvas, {place.topLeft(), QSizeF(lineHeight(), lineHeight())});
        painter.setPen(foreground);
        painter.drawText(place.adjusted(lineHeight() + gap / 2, 0, gap, 0), m_words.legend[index].text);
    }
    if (places.drawing.height() > 2 * lineHeight()) {
        content.draw(canvas);
    }
}

} // namespace warpglass::ui
