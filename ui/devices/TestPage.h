#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/DeviceTest.h"
#include "ui/backend/Task.h"

#include <QWidget>

#include <map>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace warpglass::ui {

class Chart;
class Backend;

/// Measures a GPU when asked, and shows that against its peaks in theory.
class TestPage : public QWidget
{
    Q_OBJECT

public:
    explicit TestPage(Backend &backend);

    void setDevice(const DeviceInfo &device);

private:
    void startOrStop();
    void refresh();
    void listFigures(const DeviceTest &test);

    Backend &m_backend;
    DeviceInfo m_device;
    std::map<std::string, Result<DeviceTest>> m_tests; ///< By UUID.
    QPushButton *m_button;
    QLabel *m_state;
    QTreeWidget *m_figures;
    Chart *m_copies;
    Chart *m_arithmetic;
    Task m_testing;
};

} // namespace warpglass::ui
