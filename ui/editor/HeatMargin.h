#pragma once

#include <QObject>

namespace warpglass::ui {

class SourceEditor;
struct Workspace;

/// Shows the picked counter beside each line of the source, as a number on a background that heats up with
/// it. The margin is there while runs are profiled, and empty while the last one is out of date.
class HeatMargin : public QObject
{
    Q_OBJECT

public:
    /// Scintilla's number for it.
    static constexpr int margin = 2;

    /// It belongs to the editor.
    HeatMargin(Workspace &workspace, SourceEditor &editor);

private:
    void restyle();
    void refresh();

    Workspace &m_workspace;
    SourceEditor &m_editor;
};

} // namespace warpglass::ui
