#include "ui/document/Workspace.h"

#include "ui/backend/Backend.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"

namespace warpglass::ui {

Workspace::Workspace(Backend &sharedBackend)
    : backend(sharedBackend)
    , runner(sharedBackend.client())
    , m_cellExplanation(std::make_unique<CellExplanation>(document, runs, selection))
    , m_debugging(std::make_unique<DebugSession>(document, runner, runs, selection))
{
    m_debugging->breakpoints().keepIn(memory);
    QObject::connect(&backend.link(), &RemoteLink::aboutToReroute, &runs, [this] {
        if (!runs.isSimulating()) {
            runs.stop();
        }
    });
    QObject::connect(&document, &Document::replaced, &selection,
                     [this] { selection.pickThread(std::nullopt); });
}

Workspace::~Workspace() = default;

} // namespace warpglass::ui
