#pragma once

#include "core/pictures/Drawing.h"

#include <QWidget>

namespace warpglass::ui {

/// A drawing under its title, above its legend and its caption. All of them are in the image that is saved.
class Picture : public QWidget
{
    Q_OBJECT

public:
    Picture(const QString &name, std::unique_ptr<pictures::Drawing> drawing);

    /// Call it after each change to the drawing. Its words are also what a screen reader says.
    void refresh();

    /// Laid out for the widget as it is now.
    pictures::Drawing &drawing();

    /// At twice the size that it has on the screen.
    QImage image();

    QSize minimumSizeHint() const override;

signals:
    void pressed(const QPointF &point);

    /// By an arrow key: one of the two is 1 or -1.
    void stepped(int right, int down);

protected:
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

    double lineHeight() const { return fontMetrics().height(); }
    Frame frame() const;
    QList<QRectF> legendPlaces(double width) const;
    QFont titleFont() const;
    void paintAll(QPainter &painter);

    std::unique_ptr<pictures::Drawing> m_drawing;
    pictures::Wording m_words;
};

/// A Picture that knows the type of its drawing.
template <class Kind>
class PictureOf : public Picture
{
public:
    explicit PictureOf(const QString &name)
        : Picture(name, std::make_unique<Kind>())
    {}

    Kind &drawing() { return static_cast<Kind &>(Picture::drawing()); }
};

} // namespace warpglass::ui
