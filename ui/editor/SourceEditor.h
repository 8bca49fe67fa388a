#pragma once

#include "core/model/Compilation.h"
#include "ui/document/Problems.h"
#include "ui/widgets/CodeView.h"

namespace warpglass::ui {

class Document;
struct Splice;
struct Workspace;

/// Edits a source or a header, marks its problems with squiggles and in the margin, and dims its host code.
///
/// Scintilla keeps no history here. Each of its edits goes to the document, which undoes it by a splice.
class SourceEditor : public CodeView
{
    Q_OBJECT

public:
    /// `header` is the path that the workspace's locations give for the document. It is empty for the source.
    SourceEditor(Workspace &workspace, Document &document, std::string header);

    Document &document() const { return m_document; }
    const SourceFile &file() const;

    /// Moves the caret there, and takes the focus.
    void goTo(SourcePlace place);

    /// Unless it is hidden.
    void pickCaretLine();

    /// Does nothing if the text there has changed since.
    void apply(const SourceFix &fix);

    /// Scintilla's number for both the margin marker and the squiggle of a severity.
    static int markOf(Severity severity);

    /// Scintilla's indicators.
    static constexpr int hostCodeMark = INDIC_CONTAINER + 4;
    static constexpr int matchMark = INDIC_CONTAINER + 5;

    /// Scintilla's marker that tints both lines of a race.
    static constexpr int pairMark = INDIC_CONTAINER + 6;

    SourcePlace caretPlace() const;
    TextRange selection() const;
    void select(TextRange range);

    /// Moves the caret there without taking the focus.
    void showLine(int line);

    /// Edits in one step, which leaves the caret after the new text.
    void replaceRange(TextRange range, std::string text);

    /// For the caret's line, or all that the selection touches.
    void toggleComments();

    void markMatches(std::span<const TextRange> matches);

    /// Leaves these keys to an action, if Scintilla has a use of its own for them.
    void releaseKeys(const QKeySequence &keys);

signals:
    /// The pointer rests on a name of which the editor itself has nothing to say.
    void nameHovered(long position, QPoint onScreen);

    /// By a click with Ctrl, or from the context menu.
    void definitionRequested();

    /// The palette or the text size has changed, and Scintilla's styles with it.
    void restyled();

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void restyle() override;
    bool event(QEvent *event) override;
    bool viewportEvent(QEvent *event) override;
    bool canInsertFromMimeData(const QMimeData *mime) const override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void load();
    void sendEdit(int position, int type, const char *text, int length);
    void takeSplice(const Splice &splice);
    void markRanges(int mark, std::span<const TextRange> ranges);
    void dimHostCode();
    void markProblems();
    void markPair();
    void markPlace(SourcePlace place, Severity severity);
    void squiggle(SourcePlace place, Severity severity);
    void followLine();
    long positionOf(SourcePlace place) const;

    Workspace &m_workspace;
    Document &m_document;
    std::string m_header;
    std::vector<Problem> m_problems;
    bool m_isSynchronising = false; ///< An edit is on its way between Scintilla and the document.
};

} // namespace warpglass::ui
