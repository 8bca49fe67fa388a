#include "ui/editor/HoverText.h"

#include "ui/document/DebugSession.h"
#include "ui/document/Problems.h"
#include "ui/document/Workspace.h"
#include "ui/editor/BuiltIns.h"
#include "ui/editor/DebugMarks.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {

QString hoverTextOf(const HoveredCode &code, const Workspace &workspace)
{
    if (QString value = DebugMarks::valueText(workspace, code.word);
        !code.word.empty() && !code.isMember && !value.isEmpty()) {
        return value;
    }
    QStringList lines;
    for (const Problem &problem : problemsOf(workspace)) {
        if (problem.location == code.line || problem.otherLocation == code.line) {
            lines << qtText(problem.message) << qtText(problem.hint);
        }
    }
    lines.removeAll({});
    if (const BuiltIn *builtIn = findBuiltIn(code.word); builtIn != nullptr && lines.isEmpty()) {
        lines = {qtText(builtIn->declaration), qtText(builtIn->summary) + ' ' + qtText(builtIn->advice)};
    }
    const Breakpoint *breakpoint = workspace.debugging().breakpoints().at(code.line);
    if (breakpoint != nullptr && !breakpoint->condition.empty() && code.word.empty()) {
        lines.append(QObject::tr("It stops here if %1").arg(qtText(breakpoint->condition)));
    }
    return lines.join('\n');
}

} // namespace warpglass::ui
