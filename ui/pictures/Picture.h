#pragma once

#include <QWidget>

#include <functional>

namespace warpglass::ui {

/// A drawing under a title, above a legend and a caption. All of them are in the image that is saved.
///
/// A subclass draws; this class has the frame, and turns clicks and arrow keys into calls.
class Picture : public QWidget
{
    Q_OBJECT

public:
    Picture();

    /// At twice the size that it has on the screen.
    QImage image();

    QSize minimumSizeHint() const override;

protected:
    struct LegendEntry
    {
        QString text;
        std::function<void(QPainter &, const QRectF &)> paintSample;
    };

    struct Words
    {
        QString title;
        QString subtitle;
        QList<LegendEntry> legend;
        QString caption; ///< About what is picked.
    };

    /// Also what a screen reader says.
    void setWords(Words words);

    /// What the words leave for the drawing.
    QRectF area() const;

    double lineHeight() const { return fontMetrics().height(); }

    static constexpr std::size_t categoryCount = 7;

    /// One of a few colours that tell neighbours apart, for the colour-blind too.
    static QColor categoryColor(std::uint64_t number);

    /// The ring about what is picked, which shows on any background.
    void paintRing(QPainter &painter, const QRectF &around) const;

    /// Makes the text smaller if it must, and leaves it out if it could then not be read.
    static void paintLabel(QPainter &painter, const QRectF &box, const QString &text, const QColor &color,
                           Qt::Alignment alignment = Qt::AlignHCenter);

    virtual void draw(QPainter &painter) const = 0;
    virtual void pickAt(const QPointF &point) = 0;

    /// An arrow key was pressed: one of the two is 1 or -1.
    virtual void step(int right, int down) = 0;

    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Frame
    {
        QRectF title;
        QRectF subtitle;
        QRectF drawing;
        QList<QRectF> legend;
        QRectF caption;
    };

    Frame frame() const;
    QList<QRectF> legendPlaces(double width) const;
    QFont titleFont() const;
    void paintAll(QPainter &painter) const;

    Words m_words;
};

} // namespace warpglass::ui
