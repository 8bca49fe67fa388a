#pragma once

#include "ui/launch/ValueRow.h"

class QBoxLayout;

namespace warpglass::ui {

/// A heading and a row for each of some slots. Hidden while there are none.
class ValueList : public QWidget
{
    Q_OBJECT

public:
    ValueList(Workspace &workspace, const QString &heading);

    /// Rows whose slots remain are kept, and with them the caret of one who is typing.
    void setSlots(const std::vector<ValueSlot> &wanted);

private:
    Workspace &m_workspace;
    QBoxLayout *m_layout;
    std::vector<ValueRow *> m_rows;
};

} // namespace warpglass::ui
