#include "ui/pictures/Picture.h"

#include "ui/widgets/Theme.h"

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

Picture::Picture()
{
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

void Picture::setWords(Words words)
{
    m_words = std::move(words);
    setAccessibleDescription(QStringList{m_words.title, m_words.subtitle, m_words.caption}.join('\n'));
    update();
}

QRectF Picture::area() const
{
    return frame().drawing;
}

QColor Picture::categoryColor(std::uint64_t number)
{
    // Okabe and Ito's palette, ordered so that neighbours differ in lightness too.
    constexpr std::array<QRgb, categoryCount> colors{0x0072b2, 0xe69f00, 0x009e73, 0xf0e442,
                                                     0xcc79a7, 0x56b4e9, 0xd55e00};
    return blend(colors[number % colors.size()], Qt::white, 0.15F);
}

void Picture::paintRing(QPainter &painter, const QRectF &around) const
{
    if (around.isEmpty()) {
        return;
    }
    const double growth = std::max(1.0, (15 - std::min(around.width(), around.height())) / 2);
    const QRectF ring = around.adjusted(-growth, -growth, growth, growth);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(palette().base(), 5));
    painter.drawRoundedRect(ring, 3, 3);
    painter.setPen(QPen(palette().text(), 2.5));
    painter.drawRoundedRect(ring, 3, 3);
}

void Picture::paintLabel(QPainter &painter, const QRectF &box, const QString &text, const QColor &color,
                         Qt::Alignment alignment)
{
    constexpr double smallestPointSize = 6.5;
    const QFont normal = painter.font();
    const QFontMetricsF metrics(normal);
    const double scale =
        std::min({1.0, (box.width() - 2) / metrics.horizontalAdvance(text), box.height() / metrics.ascent()});
    if (normal.pointSizeF() * scale < smallestPointSize) {
        return;
    }
    QFont fitted = normal;
    fitted.setPointSizeF(normal.pointSizeF() * scale);
    painter.setFont(fitted);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip, text);
    painter.setFont(normal);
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
        pickAt(event->position());
    }
}

void Picture::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        pickAt(event->position());
    }
}

void Picture::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        step(key == Qt::Key_Right ? 1 : -1, 0);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        step(0, key == Qt::Key_Down ? 1 : -1);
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
    for (const LegendEntry &entry : m_words.legend) {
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

void Picture::paintAll(QPainter &painter) const
{
    const Frame places = frame();
    const QColor foreground = palette().text().color();
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(foreground);
    painter.setFont(titleFont());
    painter.drawText(places.title, textFlags, m_words.title);
    painter.setFont(font());
    painter.drawText(places.caption, textFlags, m_words.caption);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(places.subtitle, textFlags, m_words.subtitle);
    for (qsizetype index = 0; index < places.legend.size(); ++index) {
        const QRectF &place = places.legend[index];
        m_words.legend[index].paintSample(painter, {place.topLeft(), QSizeF(lineHeight(), lineHeight())});
        painter.setPen(foreground);
        painter.drawText(place.adjusted(lineHeight() + gap / 2, 0, gap, 0), m_words.legend[index].text);
    }
    if (places.drawing.height() > 2 * lineHeight()) {
        draw(painter);
    }
}

} // namespace warpglass::ui
