#include "ui/launch/ValueList.h"

#include "ui/widgets/Controls.h"

namespace warpglass::ui {

ValueList::ValueList(Workspace &workspace, const QString &heading)
    : m_workspace(workspace)
    , m_layout(flushColumn(this, {headingLabel(heading)}, 8))
{
    hide();
}

void ValueList::setSlots(const std::vector<ValueSlot> &wanted)
{
    if (std::ranges::equal(m_rows, wanted, {}, &ValueRow::slot)) {
        return;
    }
    std::vector<ValueRow *> spare = std::exchange(m_rows, {});
    for (const ValueSlot &slot : wanted) {
        const auto kept = std::ranges::find(spare, slot, &ValueRow::slot);
        if (kept != spare.end()) {
            m_rows.push_back(*kept);
            m_layout->removeWidget(*kept);
            spare.erase(kept);
        } else {
            m_rows.push_back(new ValueRow(m_workspace, slot));
        }
        m_layout->addWidget(m_rows.back());
    }
    for (ValueRow *row : spare) {
        row->hide();
        row->deleteLater(); // It may be the row whose edit brought us here.
    }
    setVisible(!m_rows.empty());
}

} // namespace warpglass::ui
