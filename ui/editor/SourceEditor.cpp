#include "ui/editor/SourceEditor.h"

#include "ui/document/Workspace.h"
#include "ui/editor/Comments.h"
#include "ui/editor/HoverText.h"
#include "ui/widgets/Controls.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QToolTip>
#include <Qsci/qscicommandset.h>

namespace warpglass::ui {
namespace {

constexpr std::array markedSeverities{Severity::Note, Severity::Warning, Severity::Error};

} // namespace

SourceEditor::SourceEditor(Workspace &workspace, Document &document, std::string header)
    : m_workspace(workspace)
    , m_document(document)
    , m_header(std::move(header))
{
    setAccessibleName(m_header.empty() ? tr("Kernel source") : tr("Header"));
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setCaretLineVisible(true);
    SendScintilla(SCI_SETCARETLINEVISIBLEALWAYS, 1);
    setCaretWidth(2);
    SendScintilla(SCI_SETUNDOCOLLECTION, 0);
    SendScintilla(SCI_SETMODEVENTMASK, SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT);
    for (const QsciCommand::Command command :
         {QsciCommand::Undo, QsciCommand::Redo, QsciCommand::ZoomIn, QsciCommand::ZoomOut}) {
        standardCommands()->find(command)->setKey(0);
        standardCommands()->find(command)->setAlternateKey(0);
    }

    connect(this, &QsciScintillaBase::SCN_MODIFIED, this, &SourceEditor::sendEdit);
    connect(&document, &Document::replaced, this, &SourceEditor::load);
    connect(&document, &Document::sourceSpliced, this, &SourceEditor::takeSplice);
    connect(&workspace.builder, &ExperimentBuilder::compiled, this, &SourceEditor::markProblems);
    connect(&workspace.builder, &ExperimentBuilder::bound, this, &SourceEditor::markProblems);
    connect(&workspace.runs, &RunController::recorded, this, &SourceEditor::markProblems);
    connect(&workspace.runs, &RunController::subjectChanged, this, &SourceEditor::markProblems);
    connect(&workspace.program, &ProgramController::recorded, this, &SourceEditor::markProblems);
    connect(&workspace.program, &ProgramController::wordsChanged, this, &SourceEditor::markProblems);
    connect(&workspace.runs, &RunController::stateChanged, this, &SourceEditor::dimHostCode);
    connect(&workspace.selection, &Selection::linePicked, this, &SourceEditor::followLine);
    connect(this, &QsciScintilla::cursorPositionChanged, this, &SourceEditor::pickCaretLine);
    SourceEditor::restyle();
    load();
    markProblems();
}

const SourceFile &SourceEditor::file() const
{
    return m_document.experiment().source;
}

void SourceEditor::apply(const SourceFix &fix)
{
    const auto begin = static_cast<std::size_t>(positionOf({fix.line, fix.column}));
    if (std::string_view(file().text).substr(begin).starts_with(fix.removed)) {
        replaceRange({begin, begin + fix.removed.size()}, fix.inserted);
        setFocus();
    }
}

int SourceEditor::markOf(Severity severity)
{
    return INDIC_CONTAINER + static_cast<int>(severity);
}

SourcePlace SourceEditor::caretPlace() const
{
    const long line = SendScintilla(SCI_LINEFROMPOSITION, caret());
    const long characters =
        SendScintilla(SCI_COUNTCHARACTERS, SendScintilla(SCI_POSITIONFROMLINE, line), caret());
    return {static_cast<int>(line + 1), static_cast<int>(characters + 1)};
}

TextRange SourceEditor::selection() const
{
    return {static_cast<std::size_t>(SendScintilla(SCI_GETSELECTIONSTART)),
            static_cast<std::size_t>(SendScintilla(SCI_GETSELECTIONEND))};
}

void SourceEditor::select(TextRange range)
{
    SendScintilla(SCI_SETSEL, range.begin, static_cast<long>(range.end));
}

void SourceEditor::showLine(int line)
{
    SendScintilla(SCI_GOTOPOS, positionOf({line}));
}

void SourceEditor::replaceRange(TextRange range, std::string text)
{
    Splice splice{range.begin, file().text.substr(range.begin, range.end - range.begin), std::move(text)};
    if (splice.removed != splice.inserted) {
        m_document.spliceSource(std::move(splice));
    }
}

void SourceEditor::toggleComments()
{
    const TextRange selected = selection();
    const bool isEmpty = selected.begin == selected.end;
    // A selection that ends at the start of a line does not touch that line.
    const long last = SendScintilla(SCI_LINEFROMPOSITION, isEmpty ? selected.end : selected.end - 1);
    const long begin =
        SendScintilla(SCI_POSITIONFROMLINE, SendScintilla(SCI_LINEFROMPOSITION, selected.begin));
    const long end = SendScintilla(SCI_GETLINEENDPOSITION, last);
    const std::string toggled = withCommentsToggled(bytes(begin, end));
    const long moved = std::max(static_cast<long>(selected.end) + std::ssize(toggled) - (end - begin), begin);
    replaceRange({static_cast<std::size_t>(begin), static_cast<std::size_t>(end)}, toggled);
    SendScintilla(SCI_SETSEL, isEmpty ? moved : begin, moved);
}

void SourceEditor::markMatches(std::span<const TextRange> matches)
{
    constexpr std::size_t mostMarks = 10'000;
    markRanges(matchMark, matches.first(std::min(matches.size(), mostMarks)));
}

void SourceEditor::releaseKeys(const QKeySequence &keys)
{
    if (QsciCommand *command = keys.isEmpty() ? nullptr : standardCommands()->boundTo(keys[0].toCombined())) {
        command->setKey(0);
    }
}

void SourceEditor::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape && !isListActive() && !isCallTipActive()) {
        event->ignore(); // It closes something around the editor.
        return;
    }
    CodeView::keyPressEvent(event);
}

void SourceEditor::mouseReleaseEvent(QMouseEvent *event)
{
    CodeView::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier
        && !hasSelectedText()) {
        emit definitionRequested();
    }
}

void SourceEditor::restyle()
{
    CodeView::restyle();
    const QPalette colours = QApplication::palette();
    const Colors &colors = Colors::of(colours);
    indicatorDefine(TextColorIndicator, hostCodeMark);
    setIndicatorForegroundColor(blend(colours.base().color(), colors.muted, 0.75F), hostCodeMark);
    indicatorDefine(StraightBoxIndicator, matchMark);
    QColor tint = colors.warning;
    tint.setAlpha(70);
    setIndicatorForegroundColor(tint, matchMark);
    setIndicatorDrawUnder(true, matchMark);
    SendScintilla(SCI_STYLESETFONT, STYLE_CALLTIP, QApplication::font().family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZE, STYLE_CALLTIP, QApplication::font().pointSize());
    SendScintilla(SCI_STYLESETBACK, STYLE_CALLTIP, colours.window().color());
    SendScintilla(SCI_STYLESETFORE, STYLE_CALLTIP, colours.windowText().color());
    setCallTipsHighlightColor(colors.accent);

    const int size = textHeight(0);
    setMarginWidth(markMargin, size + 2);
    for (const Severity severity : markedSeverities) {
        const Tone tone = toneOf(severity);
        markerDefine(icon(tone).pixmap(QSize(size - 4, size - 4), devicePixelRatio()), markOf(severity));
        indicatorDefine(SquigglePixmapIndicator, markOf(severity));
        setIndicatorForegroundColor(colors.tone(tone), markOf(severity));
    }
    markerDefine(Background, pairMark);
    tint.setAlpha(45); // An opaque marker would give way to the caret's line.
    setMarkerBackgroundColor(tint, pairMark);
    emit restyled();
}

bool SourceEditor::event(QEvent *event)
{
    const int key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent *>(event)->key() : 0;
    const bool isFunctionKey = key >= Qt::Key_F1 && key <= Qt::Key_F35;
    return !isFunctionKey && CodeView::event(event);
}

bool SourceEditor::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip) {
        return CodeView::viewportEvent(event);
    }
    const auto *help = static_cast<QHelpEvent *>(event);
    const long position = SendScintilla(SCI_POSITIONFROMPOINT, help->x(), help->y());
    const auto line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position) + 1);
    const bool isOnText = SendScintilla(SCI_POSITIONFROMPOINTCLOSE, help->x(), help->y()) >= 0;
    const long wordStart = SendScintilla(SCI_WORDSTARTPOSITION, position, 1L);
    const HoveredCode code{{line, m_header},
                           isOnText ? bytes(wordStart, SendScintilla(SCI_WORDENDPOSITION, position, 1L)) : "",
                           bytes(wordStart - 1, position).starts_with('.')};
    const QString text = hoverTextOf(code, m_workspace);
    QToolTip::showText(help->globalPos(), plainToolTip(text), viewport());
    if (text.isEmpty() && !code.word.empty()) {
        emit nameHovered(wordStart, help->globalPos());
    }
    return true;
}

bool SourceEditor::canInsertFromMimeData(const QMimeData *mime) const
{
    return !mime->hasUrls() && CodeView::canInsertFromMimeData(mime);
}

void SourceEditor::dragEnterEvent(QDragEnterEvent *event)
{
    if (event->mimeData()->hasUrls()) {
        event->ignore(); // The window opens dropped files.
    } else {
        CodeView::dragEnterEvent(event);
    }
}

void SourceEditor::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(m_document.history().createUndoAction(menu));
    menu->addAction(m_document.history().createRedoAction(menu));
    menu->addSeparator();
    menu->addAction(tr("Cu&t"), this, &QsciScintilla::cut)->setEnabled(hasSelectedText());
    menu->addAction(tr("&Copy"), this, &QsciScintilla::copy)->setEnabled(hasSelectedText());
    menu->addAction(tr("&Paste"), this, &QsciScintilla::paste);
    menu->addAction(tr("Select &All"), this, [this] { selectAll(); });
    menu->addSeparator();
    menu->addAction(tr("Go to &Definition"), this, &SourceEditor::definitionRequested);
    menu->popup(event->globalPos());
}

void SourceEditor::load()
{
    const QScopedValueRollback guard(m_isSynchronising, true);
    setEolMode(file().text.find("\r\n") == std::string::npos ? EolUnix : EolWindows);
    setCode(file().text);
}

void SourceEditor::sendEdit(int position, int type, const char *text, int length)
{
    if (m_isSynchronising) {
        return;
    }
    const QScopedValueRollback guard(m_isSynchronising, true);
    Splice splice{static_cast<std::size_t>(position)};
    if ((type & SC_MOD_INSERTTEXT) != 0) {
        splice.inserted.assign(text, length);
    } else {
        // Without a history of its own, Scintilla does not say what it has deleted.
        splice.removed = file().text.substr(position, length);
    }
    m_document.spliceSource(std::move(splice));
}

void SourceEditor::takeSplice(const Splice &splice)
{
    if (m_isSynchronising) {
        return;
    }
    const QScopedValueRollback guard(m_isSynchronising, true);
    replaceBytes(splice.position, splice.removed.size(), splice.inserted);
    SendScintilla(SCI_GOTOPOS, splice.position + splice.inserted.size());
}

void SourceEditor::markRanges(int mark, std::span<const TextRange> ranges)
{
    SendScintilla(SCI_SETINDICATORCURRENT, mark);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    for (const TextRange &range : ranges) {
        SendScintilla(SCI_INDICATORFILLRANGE, range.begin, static_cast<long>(range.end - range.begin));
    }
}

void SourceEditor::dimHostCode()
{
    // Until the compiler has caught up, the marks that are there move with the text.
    if (m_header.empty() && m_workspace.builder.isCompilationCurrent()) {
        const bool isLeftOut = !m_workspace.runs.runsProgram();
        markRanges(hostCodeMark,
                   isLeftOut ? m_workspace.builder.compilation()->hostCode : std::vector<TextRange>());
    }
}

void SourceEditor::markProblems()
{
    for (const Severity severity : markedSeverities) {
        markerDeleteAll(markOf(severity));
        markRanges(markOf(severity), {});
    }
    m_problems = problemsOf(m_workspace);
    for (const Problem &problem : m_problems) {
        markPlace({problem.location.lineIn(m_header), problem.column}, problem.severity);
        markPlace({problem.otherLocation.lineIn(m_header)}, problem.severity);
    }
    markPair();
}

/// Tints the two picked lines for as long as a problem has them.
void SourceEditor::markPair()
{
    const Selection &picked = m_workspace.selection;
    const auto isPicked = [&picked](const Problem &problem) {
        return problem.location == picked.location() && problem.otherLocation == picked.otherLocation();
    };
    markerDeleteAll(pairMark);
    if (!picked.otherLocation() || std::ranges::none_of(m_problems, isPicked)) {
        return;
    }
    for (const int line : {picked.location().lineIn(m_header), picked.otherLocation().lineIn(m_header)}) {
        if (line > 0) {
            markerAdd(line - 1, pairMark);
        }
    }
}

void SourceEditor::markPlace(SourcePlace place, Severity severity)
{
    if (place.line == 0) {
        return;
    }
    markerAdd(std::min(place.line, lines()) - 1, markOf(severity));
    if (severity != Severity::Note) {
        squiggle(place, severity);
    }
}

void SourceEditor::squiggle(SourcePlace place, Severity severity)
{
    long start = positionOf(place);
    const long lineEnd = SendScintilla(SCI_GETLINEENDPOSITION, SendScintilla(SCI_LINEFROMPOSITION, start));
    long end = lineEnd;
    if (start == lineEnd) {
        start = SendScintilla(SCI_POSITIONBEFORE, start);
    } else if (place.column > 0) {
        end =
            std::max(SendScintilla(SCI_WORDENDPOSITION, start, 1L), SendScintilla(SCI_POSITIONAFTER, start));
    }
    SendScintilla(SCI_SETINDICATORCURRENT, markOf(severity));
    SendScintilla(SCI_INDICATORFILLRANGE, start, end - start);
}

void SourceEditor::goTo(SourcePlace place)
{
    SendScintilla(SCI_GOTOPOS, positionOf(place));
    SendScintilla(SCI_VERTICALCENTRECARET);
    setFocus();
}

void SourceEditor::followLine()
{
    const Selection &picked = m_workspace.selection;
    const int line = picked.location().lineIn(m_header);
    const int otherLine = picked.otherLocation().lineIn(m_header);
    if (line > 0 && caretPlace().line != line) {
        showLine(line);
    }
    markPair();
    if (otherLine > 0) {
        SendScintilla(SCI_SCROLLRANGE, positionOf({otherLine}), positionOf({line > 0 ? line : otherLine}));
    }
}

void SourceEditor::pickCaretLine()
{
    if (const SourceLocation line{caretPlace().line, m_header};
        isVisible() && line != m_workspace.selection.location()) {
        m_workspace.selection.pickLine(line);
    }
}

long SourceEditor::positionOf(SourcePlace place) const
{
    const int line = std::clamp(place.line, 1, lines()) - 1;
    if (place.column == 0) {
        return SendScintilla(SCI_GETLINEINDENTPOSITION, line);
    }
    const long lineEnd = SendScintilla(SCI_GETLINEENDPOSITION, line);
    long position = SendScintilla(SCI_POSITIONFROMLINE, line);
    for (int column = 1; column < place.column && position < lineEnd; ++column) {
        position = SendScintilla(SCI_POSITIONAFTER, position);
    }
    return position;
}

} // namespace warpglass::ui
