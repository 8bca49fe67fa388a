#include "tests/ui/WindowRig.h"
#include "ui/widgets/Icons.h"

#include <QApplication>
#include <QPainter>

using namespace warpglass::ui;

namespace {

QImage imageOfGlyph(Glyph glyph, int side, double pixelRatio)
{
    QImage image(QSize(side, side) * pixelRatio, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paintGlyph(painter, glyph, QRectF(0, 0, side, side), Qt::red);
    painter.end();
    image.setDevicePixelRatio(1);
    return image;
}

} // namespace

class IconTest : public QObject
{
    Q_OBJECT

private slots:
    void eachGlyphHasAShapeOfItsOwn()
    {
        QImage blank = imageOfGlyph(Glyph::Run, 24, 1);
        blank.fill(Qt::transparent);
        QList<QImage> seen{blank};
        for (int glyph = 0; glyph <= static_cast<int>(Glyph::Error); ++glyph) {
            const QImage image = imageOfGlyph(static_cast<Glyph>(glyph), 24, 1);
            QVERIFY2(!seen.contains(image), qPrintable(QString::number(glyph)));
            seen.append(image);
        }
        QCOMPARE(applicationIcon().pixmap(128).toImage().pixelColor(52, 52), QColor(Qt::white));
    }

    void aGlyphIsDrawnInTheScreensPixels()
    {
        QCOMPARE(imageOfGlyph(Glyph::Bug, 20, 1.5), imageOfGlyph(Glyph::Bug, 30, 1));
        QCOMPARE(imageOfGlyph(Glyph::Bug, 20, 3), imageOfGlyph(Glyph::Bug, 60, 1));
    }

    void anIconFollowsThePalette()
    {
        const QIcon stop = icon(Glyph::Stop);
        for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
            warpglass::test::sharedTheme().setAppearance(appearance);
            QCOMPARE(stop.pixmap(24).toImage().pixelColor(12, 12), QApplication::palette().text().color());
        }
    }
};

WARPGLASS_SUITE(IconTest)
#include "IconTest.moc"
