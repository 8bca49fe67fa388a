#pragma once

#include "ui/document/Document.h"
#include "ui/document/Selection.h"
#include "ui/document/Session.h"
#include "ui/document/TaskList.h"

namespace warpglass::ui {

class CellExplanation;
class DebugSession;

/// All that the panels of one window share.
struct Workspace
{
    Workspace();
    ~Workspace();

    CellExplanation &cellExplanation() const { return *m_cellExplanation; }
    DebugSession &debugging() const { return *m_debugging; }

    Document document;
    Session session{document};
    Selection selection;
    TaskList tasks;

private:
    std::unique_ptr<CellExplanation> m_cellExplanation;
    std::unique_ptr<DebugSession> m_debugging;
};

} // namespace warpglass::ui
