#pragma once

#include "ui/debugger/VariablesModel.h"

#include <QTableView>

class QLabel;

namespace warpglass::ui {

class DebugSession;

/// The variables of the picked warp. A name, Enter or a double click opens a struct or an array, and a lane's
/// number picks its thread.
class VariablesTable : public QTableView
{
    Q_OBJECT

public:
    explicit VariablesTable(DebugSession &debugging);

protected:
    void paintEvent(QPaintEvent *event) override;
    void updateGeometries() override;

private:
    void refresh();
    void fitColumns();
    void toggleRow(int row);

    DebugSession &m_debugging;
    QLabel *m_title;
    VariablesModel m_model;
    ThreadId m_revealed;
};

} // namespace warpglass::ui
