#pragma once

#include "core/model/DeviceInfo.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace warpglass::ui {

class Banner;
class DevicePicture;
class LivePage;
class TestPage;
struct Workspace;

/// A picture of a device, all devices' properties side by side, a GPU's live figures, and its test.
///
/// It follows the device that runs are made on, until the user looks at another.
class DevicesPanel : public QWidget
{
    Q_OBJECT

public:
    explicit DevicesPanel(Workspace &workspace);

    QSize sizeHint() const override;

private:
    void listDevices();
    void showDevice();

    Workspace &m_workspace;
    std::vector<DeviceInfo> m_devices;
    std::optional<DeviceId> m_followed;
    QComboBox *m_chooser;
    DevicePicture *m_picture;
    LivePage *m_live;
    TestPage *m_test;
    QLabel *m_software;
    Banner *m_noGpu;
};

} // namespace warpglass::ui
