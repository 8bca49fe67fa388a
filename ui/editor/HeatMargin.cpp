#include "ui/editor/HeatMargin.h"

#include "ui/document/Workspace.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"

#include <QApplication>

namespace warpglass::ui {
namespace {

/// Scintilla's styles from here on are not the lexer's.
constexpr int firstStyle = 224;
constexpr int hottestLevel = 15;

} // namespace

HeatMargin::HeatMargin(Workspace &workspace, CodeView &editor, std::string header)
    : QObject(&editor)
    , m_workspace(workspace)
    , m_editor(editor)
    , m_header(std::move(header))
{
    editor.setMarginType(margin, QsciScintilla::TextMarginRightJustified);
    editor.setMarginMarkerMask(margin, 0);

    connect(&workspace.builder, &ExperimentBuilder::bound, this, &HeatMargin::refresh);
    connect(&workspace.runs, &RunController::recorded, this, &HeatMargin::refresh);
    connect(&workspace.runs, &RunController::analysesChanged, this, &HeatMargin::refresh);
    connect(&workspace.selection, &Selection::counterPicked, this, &HeatMargin::refresh);
    connect(&workspace.selection, &Selection::profilePicked, this, &HeatMargin::refresh);
    restyle();
}

void HeatMargin::restyle()
{
    const QFont font = QApplication::font();
    for (int level = 0; level <= hottestLevel; ++level) {
        const int style = firstStyle + level;
        const QColor background = heatColor(QApplication::palette(), double(level) / hottestLevel);
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETBACK, style, background);
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETFORE, style, textColorOn(background));
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETFONT, style, font.family().toUtf8().constData());
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETSIZE, style, font.pointSize());
    }
    refresh();
}

void HeatMargin::refresh()
{
    const RunController &runs = m_workspace.runs;
    const bool isShown = runs.analyses().profile;
    m_editor.setMarginWidth(margin,
                            isShown ? QFontMetrics(QApplication::font()).horizontalAdvance("088.8M") : 0);
    // Setting the gap makes Scintilla lay out all of its text again, even if the gap stays the same.
    if (const long gap = isShown ? 8 : 1; gap != m_editor.SendScintilla(QsciScintilla::SCI_GETMARGINLEFT)) {
        m_editor.SendScintilla(QsciScintilla::SCI_SETMARGINLEFT, 0UL, gap);
    }
    m_editor.clearMarginText();
    const Profile *profile = m_workspace.selection.profileIn(runs.record().get());
    if (!isShown || !profile || !runs.isRecordCurrent()) {
        return;
    }
    const Counter counter = m_workspace.selection.counter();
    std::uint64_t greatest = 0;
    for (const LineCounts &line : profile->lines) {
        greatest = std::max(greatest, line.counts[counter]);
    }
    for (const LineCounts &line : profile->lines) {
        const std::uint64_t count = line.counts[counter];
        if (line.location.lineIn(m_header) > 0 && count > 0) {
            const int level =
                qRound(hottestLevel * static_cast<double>(count) / static_cast<double>(greatest));
            m_editor.setMarginText(line.location.lineIn(m_header) - 1, briefText(count), firstStyle + level);
        }
    }
}

} // namespace warpglass::ui
