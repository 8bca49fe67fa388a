#pragma once

#include <QWidget>

#include <array>

class QLabel;
class QListWidget;
class QSpinBox;

namespace warpglass::ui {

class DebugSession;
class TileStrip;
struct Workspace;

/// Picks a block, a warp and a lane, and shows where each is, the call stack, and below them the memory.
class ThreadsPane : public QWidget
{
    Q_OBJECT

public:
    explicit ThreadsPane(Workspace &workspace);

private:
    QLayout *createBlockPicker();
    void refresh();
    void showBlock();
    void showCalls();
    void pickBlock();
    void pickWarp(int warp);

    DebugSession &m_debugging;
    std::array<QSpinBox *, 3> m_block{};
    QLabel *m_thread;
    TileStrip *m_warps;
    TileStrip *m_lanes;
    QLabel *m_warpSummary;
    QLabel *m_laneSummary;
    QListWidget *m_calls;
    QLabel *m_instruction;
};

} // namespace warpglass::ui
