#pragma once

#include "core/experiment/Experiment.h"
#include "core/model/Counters.h"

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

struct GridThread
{
    Index3 block;
    Index3 thread;

    bool operator==(const GridThread &) const = default;
};

/// What the user has picked. Panels know nothing of each other: one picks here, and the others follow.
class Selection : public QObject
{
    Q_OBJECT

public:
    const std::optional<BufferCell> &cell() const { return m_cell; }
    void pickCell(std::optional<BufferCell> cell);

    /// The launch whose dimensions and arguments are on show.
    std::size_t launch() const { return m_launch; }
    void pickLaunch(std::size_t launch);

    const std::optional<GridThread> &gridThread() const { return m_thread; }
    void pickThread(std::optional<GridThread> thread);

    /// The editor's caret is on this line. A race has another, which is otherwise 0.
    int line() const { return m_line; }
    int otherLine() const { return m_otherLine; }
    void pickLine(int line, int otherLine = 0);

    /// Takes the user there to edit it.
    void pickPlace(SourcePlace place) { emit placePicked(place); }

    /// What the editor's margin shows as heat.
    Counter counter() const { return m_counter; }
    void pickCounter(Counter counter);

signals:
    void cellPicked();
    void launchPicked();
    void threadPicked();
    void linePicked();
    void counterPicked();
    void placePicked(warpglass::ui::SourcePlace place);

private:
    std::optional<BufferCell> m_cell;
    std::size_t m_launch = 0;
    std::optional<GridThread> m_thread;
    int m_line = 1;
    int m_otherLine = 0;
    Counter m_counter = Counter::Instructions;
};

} // namespace warpglass::ui
