#include "ui/document/Selection.h"

namespace warpglass::ui {

void Selection::pickCell(std::optional<BufferCell> cell)
{
    m_cell = std::move(cell);
    emit cellPicked();
}

void Selection::pickLaunch(std::size_t launch)
{
    if (std::exchange(m_launch, launch) != launch) {
        m_childGrid = 0;
        emit launchPicked();
        emit profilePicked();
    }
}

void Selection::pickChildGrid(std::uint32_t child)
{
    if (std::exchange(m_childGrid, child) != child) {
        emit childGridPicked();
    }
}

void Selection::pickThread(std::optional<ThreadCoordinates> thread)
{
    if (std::exchange(m_thread, thread) != thread) {
        emit threadPicked();
    }
}

void Selection::pickLine(SourceLocation location, SourceLocation otherLocation)
{
    m_location = std::move(location);
    m_otherLocation = std::move(otherLocation);
    emit linePicked();
}

void Selection::pickCounter(Counter counter)
{
    if (std::exchange(m_counter, counter) != counter) {
        emit counterPicked();
    }
}

void Selection::setSumsLaunches(bool isOn)
{
    if (std::exchange(m_sumsLaunches, isOn) != isOn) {
        emit profilePicked();
    }
}

const Profile *Selection::profileIn(const experiment::RunRecord *record) const
{
    if (record == nullptr || !record->outcome || !record->outcome->profile) {
        return nullptr;
    }
    if (m_sumsLaunches) {
        return &*record->outcome->profile;
    }
    const LaunchRecord *picked = record->launch(m_launch);
    return picked != nullptr && picked->profile ? &*picked->profile : nullptr;
}

} // namespace warpglass::ui
