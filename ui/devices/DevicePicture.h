#pragma once

#include "ui/devices/DeviceDiagram.h"

#include <QWidget>

namespace warpglass::ui {

/// Draws a device, and explains the part that the pointer is over or that the arrow keys have reached.
/// For the simulator it draws the GPU whose limits that has, and says so.
class DevicePicture : public QWidget
{
    Q_OBJECT

public:
    DevicePicture();

    void setDevice(const DeviceInfo &device);

    DeviceDiagram diagram() const;

    /// The sentence below the picture.
    QString caption() const;

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void pick(std::optional<qsizetype> part);
    QRectF captionBox() const;
    QRectF cellArea(const DiagramPart &part) const;
    void paintPart(QPainter &painter, const DiagramPart &part, bool isPicked) const;
    void paintWords(QPainter &painter, const DiagramPart &part) const;
    void paintMagnifier(QPainter &painter, const DeviceDiagram &shown) const;

    std::optional<DeviceInfo> m_gpu;
    std::optional<qsizetype> m_picked;
};

} // namespace warpglass::ui
