#include "ui/results/ExplanationBar.h"

#include "core/experiment/debug/Provenance.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {

ExplanationBar::ExplanationBar(Workspace &workspace)
    : m_workspace(workspace)
{
    setObjectName("explanation");
    connect(&workspace.cellExplanation(), &CellExplanation::changed, this, &ExplanationBar::refresh,
            Qt::QueuedConnection);
}

void ExplanationBar::refresh()
{
    CellExplanation &cellExplanation = m_workspace.cellExplanation();
    if (!cellExplanation.element()) {
        clear();
        return;
    }
    const experiment::RunRecord &report = *m_workspace.runs.record();
    const QString element = qtText(experiment::elementText(*cellExplanation.element(), report.inputs));
    const std::optional<Result<Explanation>> &explanation = cellExplanation.explanation();
    if (cellExplanation.isBusy()) {
        showMessage(Tone::Info, tr("Looking for the thread that wrote %1…").arg(element));
        addButton(tr("Cancel"), [&cellExplanation] { cellExplanation.stop(); });
    } else if (!explanation || !*explanation) {
        showMessage(Tone::Info, tr("The simulator can run this again to see who wrote %1.").arg(element),
                    explanation ? qtText(explanation->error().message()) : QString());
        addButton(tr("Find the writer"), [&cellExplanation] { cellExplanation.find(); });
    } else {
        const QString disagreement = qtText(experiment::disagreementText(**explanation, report));
        showMessage(disagreement.isEmpty() ? Tone::Info : Tone::Warning,
                    qtText(experiment::writerText(**explanation, report) + ' '
                           + experiment::readsText(**explanation, report)),
                    disagreement);
        addFollowUpButtons();
    }
}

void ExplanationBar::addFollowUpButtons()
{
    constexpr int mostButtons = 3;
    CellExplanation &cellExplanation = m_workspace.cellExplanation();
    int buttons = 0;
    for (const Buffer &buffer : m_workspace.runs.record()->inputs) {
        if (!cellExplanation.readsIn(buffer.name).empty() && ++buttons <= mostButtons) {
            addButton(withoutMnemonic(tr("Show %1[…]").arg(qtText(buffer.name))),
                      [&cellExplanation, name = buffer.name] { cellExplanation.showReadsIn(name); });
        }
    }
    if (!(*cellExplanation.explanation())->writes.empty()) {
        addButton(tr("Debug this"), [this, element = *cellExplanation.element()] {
            m_workspace.debugging().debugCell(element);
        });
    }
}

} // namespace warpglass::ui
