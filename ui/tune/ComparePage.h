#pragma once

#include "core/tools/tuning/DeviceComparison.h"

#include <QStandardItemModel>
#include <QWidget>

class QTreeView;

namespace warpglass::ui {

class Banner;
class TaskButton;
struct Workspace;

/// Runs the experiment on a GPU and on the simulator, and lists the values that differ.
class ComparePage : public QWidget
{
    Q_OBJECT

public:
    explicit ComparePage(Workspace &workspace);

private:
    void begin();
    void take(const tools::DeviceComparison &comparison);
    void list(const tools::BufferDifference &buffer);
    void clear();

    Workspace &m_workspace;
    QStandardItemModel m_differences;
    TaskButton *m_button;
    Banner *m_verdict;
    QTreeView *m_table;
};

} // namespace warpglass::ui
