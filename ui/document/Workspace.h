#pragma once

#include "ui/backend/TaskList.h"
#include "ui/document/FileMemory.h"
#include "ui/document/RunController.h"
#include "ui/document/Selection.h"

namespace warpglass::ui {

class Backend;
class CellExplanation;
class DebugSession;

/// One document and all that follows from it, which the panels that show it share. Any number may be open.
struct Workspace
{
    explicit Workspace(Backend &sharedBackend);
    ~Workspace();

    CellExplanation &cellExplanation() const { return *m_cellExplanation; }
    DebugSession &debugging() const { return *m_debugging; }

    Backend &backend;
    experiment::Runner runner; ///< Has this document's simulator and filled buffers.
    Document document;
    ExperimentBuilder builder{document, backend, runner};
    FileMemory memory;
    Trust trust;
    ProgramController program{document, backend, trust};
    RunController runs{document, builder, runner, program};
    Selection selection;
    TaskList tasks;

private:
    std::unique_ptr<CellExplanation> m_cellExplanation;
    std::unique_ptr<DebugSession> m_debugging;
};

} // namespace warpglass::ui
