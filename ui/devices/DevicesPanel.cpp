#include "ui/devices/DevicesPanel.h"

#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "ui/backend/Backend.h"
#include "ui/devices/DevicePicture.h"
#include "ui/devices/LivePage.h"
#include "ui/devices/PropertiesPage.h"
#include "ui/devices/TestPage.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace warpglass::ui {
namespace {

QString softwareText(const MachineInfo &machine, const std::vector<CompilerInfo> &compilers)
{
    QStringList versions;
    for (const CompilerInfo &compiler : compilers) {
        versions.append(qtText(toText(compiler.version)));
    }
    const QString none = DevicesPanel::tr("none");
    return DevicesPanel::tr("Driver: %1  ·  NVRTC: %2")
        .arg(machine.driver ? "CUDA " + qtText(toText(*machine.driver)) : none,
             versions.isEmpty() ? none : versions.join(", "));
}

} // namespace

DevicesPanel::DevicesPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_chooser(named<QComboBox>(tr("Device to look at")))
    , m_picture(new DevicePicture)
    , m_live(new LivePage(workspace.backend))
    , m_test(new TestPage(workspace.backend))
    , m_software(mutedLabel())
    , m_noGpu(new Banner)
{
    auto *tabs = named<QTabBar>(tr("Device pages"));
    auto *pages = new QStackedWidget;
    auto *properties = new PropertiesPage(workspace.backend);
    const auto addPage = [&](QWidget *page, const QString &title) {
        pages->addWidget(page);
        tabs->addTab(title);
    };
    addPage(m_picture, tr("Picture"));
    addPage(properties, tr("Properties"));
    addPage(m_live, tr("Live"));
    addPage(m_test, tr("Test"));
    tabs->setExpanding(false);
    setFocusProxy(tabs);
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto *refreshButton = new QPushButton(tr("Refresh"));

    QBoxLayout *top = boxRow({{tabs, 1}, m_chooser, refreshButton});
    setLayout(boxColumn({top, m_noGpu, {pages, 1}, m_software}));

    connect(tabs, &QTabBar::currentChanged, this, [this, pages, properties](int index) {
        pages->setCurrentIndex(index);
        m_chooser->setVisible(pages->currentWidget() != properties);
    });
    connect(m_chooser, &QComboBox::activated, this, &DevicesPanel::showDevice);
    connect(refreshButton, &QPushButton::clicked, &workspace.backend, &Backend::refreshDevices);
    connect(&workspace.builder, &ExperimentBuilder::devicesChanged, this, &DevicesPanel::listDevices);
    listDevices();
}

QSize DevicesPanel::sizeHint() const
{
    return {fontMetrics().averageCharWidth() * 140, fontMetrics().height() * 38};
}

void DevicesPanel::listDevices()
{
    const std::optional<MachineInfo> &machine = m_workspace.backend.machine();
    if (!machine || !m_workspace.builder.device()) {
        return;
    }
    DeviceId shown = m_workspace.builder.device()->id;
    if (std::exchange(m_followed, shown) == shown) {
        shown = m_devices.at(m_chooser->currentIndex()).id;
    }
    m_devices = m_workspace.builder.devices();
    m_chooser->clear();
    for (const DeviceInfo &device : m_devices) {
        m_chooser->addItem(qtText(titleOf(device)));
        if (device.id == shown) {
            m_chooser->setCurrentIndex(m_chooser->count() - 1);
        }
    }
    m_software->setText(softwareText(*machine, m_workspace.backend.compilers()));
    m_noGpu->showMessage(Tone::Info,
                         machine->cudaProblem ? qtText(machine->cudaProblem->message()) : QString());
    showDevice();
}

void DevicesPanel::showDevice()
{
    const DeviceInfo &device = m_devices.at(m_chooser->currentIndex());
    m_picture->setDevice(device);
    m_live->setDevice(device);
    m_test->setDevice(device);
}

} // namespace warpglass::ui
