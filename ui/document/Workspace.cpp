#include "ui/document/Workspace.h"

#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"

#include <QThread>

namespace warpglass::ui {

Workspace::Workspace()
    : m_cellExplanation(std::make_unique<CellExplanation>(document, session, selection))
    , m_debugging(std::make_unique<DebugSession>(document, session, selection))
{
    // A save must not have to wait behind an export and a plot.
    constexpr int fewestThreads = 8;
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(QThread::idealThreadCount(), fewestThreads));
    QObject::connect(&document, &Document::replaced, &selection,
                     [this] { selection.pickThread(std::nullopt); });
}

Workspace::~Workspace() = default;

} // namespace warpglass::ui
