#pragma once

#include "core/experiment/Experiment.h"
#include "core/experiment/RunRecord.h"
#include "core/model/Compilation.h"

#include <QObject>

namespace warpglass::ui {

/// A place in the source, counted from 1. A column of 0 means the whole line.
struct SourcePlace
{
    int line = 0;
    int column = 0;

    bool operator==(const SourcePlace &) const = default;
};

struct BufferCell
{
    std::string buffer;
    Cell cell;

    bool operator==(const BufferCell &) const = default;
};

/// What the user has picked. Panels know nothing of each other: one picks here, and the others follow.
class Selection : public QObject
{
    Q_OBJECT

public:
    const std::optional<BufferCell> &cell() const { return m_cell; }
    void pickCell(std::optional<BufferCell> cell);

    /// The launch whose arguments, pictures and counters are on show.
    std::size_t launch() const { return m_launch; }
    void pickLaunch(std::size_t launch);
    /// Which of its grids the pictures show, as LaunchId::child counts them.
    std::uint32_t childGrid() const { return m_childGrid; }
    void pickChildGrid(std::uint32_t child);

    /// A place in the timeline of the last run of the whole program.
    std::optional<std::size_t> call() const { return m_call; }
    void pickCall(std::optional<std::size_t> call)
    {
        m_call = call;
        emit callPicked();
    }

    /// These ask for the call that made a launch of that program to be picked, and for the picked one to be
    /// opened.
    void pickProgramLaunch(std::size_t launch) { emit programLaunchPicked(launch); }
    void requestLaunchOpening() { emit launchOpeningRequested(); }

    const std::optional<ThreadCoordinates> &gridThread() const { return m_thread; }
    void pickThread(std::optional<ThreadCoordinates> thread);

    /// The caret is on this line, in the editor or in a header. A race has another, which is otherwise
    /// unknown.
    const SourceLocation &location() const { return m_location; }
    const SourceLocation &otherLocation() const { return m_otherLocation; }
    void pickLine(SourceLocation location, SourceLocation otherLocation = {});

    /// Takes the user there to edit it.
    void pickPlace(SourcePlace place) { emit placePicked(place); }

    /// Asks the editor to mend a mistake in a header, or with an empty path in the source.
    void requestFix(const std::string &header, const SourceFix &fix) { emit fixRequested(header, fix); }

    /// These ask the user for a file to fill a buffer from, and how to read the table that its value names.
    void requestImport(const std::string &buffer) { emit importRequested(buffer); }
    void requestPreview(const std::string &buffer, const std::string &value)
    {
        emit previewRequested(buffer, value);
    }

    /// What the editor's margin shows as heat.
    Counter counter() const { return m_counter; }
    void pickCounter(Counter counter);

    /// Whether the counters are those of all launches together.
    bool sumsLaunches() const { return m_sumsLaunches; }
    void setSumsLaunches(bool isOn);

    /// The counters that are picked, of a record that may be null. Null if it has none.
    const Profile *profileIn(const experiment::RunRecord *record) const;

signals:
    void cellPicked();
    void launchPicked();
    void childGridPicked();
    void callPicked();
    void programLaunchPicked(std::size_t launch);
    void launchOpeningRequested();
    void threadPicked();
    void linePicked();
    void counterPicked();
    void profilePicked(); ///< What profileIn() gives may have changed.
    void placePicked(warpglass::ui::SourcePlace place);
    void fixRequested(const std::string &header, const warpglass::SourceFix &fix);
    void importRequested(const std::string &buffer);
    void previewRequested(const std::string &buffer, const std::string &value);

private:
    std::optional<BufferCell> m_cell;
    std::size_t m_launch = 0;
    std::uint32_t m_childGrid = 0;
    std::optional<std::size_t> m_call;
    std::optional<ThreadCoordinates> m_thread;
    SourceLocation m_location{1};
    SourceLocation m_otherLocation;
    bool m_sumsLaunches = false;
    Counter m_counter = Counter::Instructions;
};

} // namespace warpglass::ui
