#pragma once

#include <QObject>

#include <string>

namespace warpglass::ui {

class CodeView;
struct Workspace;

/// Shows the picked counter beside each line of one file, as a number on a background that heats up with
/// it. The margin is there while runs are profiled, and empty while the last one is out of date.
class HeatMargin : public QObject
{
    Q_OBJECT

public:
    /// Scintilla's number for it.
    static constexpr int margin = 2;

    /// It belongs to the editor. `header` is as for a SourceEditor.
    HeatMargin(Workspace &workspace, CodeView &editor, std::string header);

    /// To be called when the editor's palette or text size has changed.
    void restyle();

private:
    void refresh();

    Workspace &m_workspace;
    CodeView &m_editor;
    std::string m_header;
};

} // namespace warpglass::ui
