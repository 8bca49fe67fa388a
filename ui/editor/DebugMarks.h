#pragma once

#include "core/model/SourceLocation.h"

#include <QObject>

namespace warpglass::ui {

class CodeView;
struct Workspace;

/// The debugger's part of a view of one file: breakpoints in the margin, the lines that lanes are at, and the
/// line that wrote the picked cell. A click in the margin sets or clears a breakpoint.
class DebugMarks : public QObject
{
    Q_OBJECT

public:
    /// Scintilla's markers.
    enum Marker { Breakpoint = 16, ConditionalBreakpoint, WaitingArrow, Arrow, CurrentLine };

    /// It belongs to the editor. `header` is as for a SourceEditor.
    DebugMarks(Workspace &workspace, CodeView &editor, std::string header);

    /// To be called when the editor's palette or text size has changed.
    void restyle();

    /// What a variable of this name holds, for a tooltip. Empty if the debugger knows none.
    static QString valueText(const Workspace &workspace, const std::string &name);

private:
    void refresh();
    void showSurroundings();

    Workspace &m_workspace;
    CodeView &m_editor;
    std::string m_header;
};

} // namespace warpglass::ui
