#include "ui/editor/EditorPanel.h"

#include "core/platform/FileWriter.h"
#include "ui/document/Workspace.h"
#include "ui/editor/CodeCompletion.h"
#include "ui/editor/FileView.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/ListingPane.h"
#include "ui/editor/OptionsDialog.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Controls.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QInputDialog>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStackedWidget>

namespace warpglass::ui {

EditorPanel::EditorPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_views(new QStackedWidget)
    , m_showListing(addAction(tr("&PTX and SASS"), Qt::CTRL | Qt::Key_M))
    , m_note(new ElidedLabel)
    , m_place(mutedLabel())
    , m_options(named<QToolButton>(tr("Compile options")))
    , m_viewActions{m_showListing}
{
    addClipboardActions();
    addEditActions();
    showDocument(workspace.document);
    m_listing = new ListingPane(workspace.builder, view().editor());
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_views);
    splitter->addWidget(m_listing);
    splitter->setSizes({6000, 4000});
    m_listing->hide();
    m_showListing->setCheckable(true);
    m_showListing->setToolTip(tr("Show the compiled code beside the source"));

    flushColumn(this, {{splitter, 1}, makeStatusLine()}, 0);

    connect(m_showListing, &QAction::toggled, m_listing, &QWidget::setVisible);
    connect(m_listing, &ListingPane::closeRequested, m_showListing, &QAction::toggle);
    connect(&workspace.builder, &ExperimentBuilder::stateChanged, this, &EditorPanel::showStatus);
    connect(&workspace.runs, &RunController::subjectChanged, this, &EditorPanel::showStatus);
    connect(&workspace.selection, &Selection::linePicked, this, &EditorPanel::followLine);
    connect(&workspace.selection, &Selection::placePicked, this, [this](SourcePlace place) {
        turnTo({});
        view().editor().goTo(place);
    });
    connect(&workspace.selection, &Selection::fixRequested, this,
            [this](const std::string &header, const SourceFix &fix) {
                if (m_workspace.builder.isSettled() && turnTo(header)) {
                    view().editor().apply(fix);
                }
            });
}

void EditorPanel::showDocument(Document &document)
{
    if (!m_viewOf.contains(&document)) {
        m_viewOf[&document] =
            addView(document, &document == &m_workspace.document ? "" : document.experiment().source.path);
    }
    m_views->setCurrentWidget(m_viewOf[&document]);
    m_histories.addStack(&document.history()); // It leaves the group of another source.
    m_histories.setActiveStack(&document.history());
    setFocusProxy(&view());
    if (!m_isFollowing) {
        view().editor().pickCaretLine();
    }
    showStatus();
}

void EditorPanel::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape && m_showListing->isChecked()) {
        m_showListing->toggle();
    } else {
        event->ignore();
    }
}

FileView &EditorPanel::view() const
{
    return *static_cast<FileView *>(m_views->currentWidget());
}

FileView *EditorPanel::addView(Document &document, const std::string &header)
{
    auto *added = new FileView(m_workspace, m_server, document, header);
    m_views->addWidget(added);
    for (const QAction *action : m_editActions) {
        added->editor().releaseKeys(action->shortcut());
    }
    connect(&added->editor(), &QsciScintilla::cursorPositionChanged, this, &EditorPanel::showStatus);
    connect(&document, &QObject::destroyed, added, [this, key = &document] { delete m_viewOf.take(key); });
    return added;
}

/// False if that header cannot be opened.
bool EditorPanel::turnTo(const std::string &header)
{
    const auto isShown = [&] {
        const SourceEditor &editor = view().editor();
        return header.empty() ? &editor.document() == &m_workspace.document
                              : platform::isSameFile(editor.file().path, header);
    };
    if (!isShown()) {
        const QScopedValueRollback following(m_isFollowing, true);
        emit fileRequested(qtText(header));
    }
    return isShown();
}

void EditorPanel::followLine()
{
    const SourceLocation location = m_workspace.selection.location();
    if (location && isVisible() && turnTo(location.header)
        && view().editor().caretPlace().line != location.line) {
        view().editor().showLine(location.line);
    }
}

/// These are for whatever has the focus, be it the editor, a field or a grid. Each has its own use for the
/// keys.
void EditorPanel::addClipboardActions()
{
    m_editActions = {m_histories.createUndoAction(this, tr("&Undo")),
                     m_histories.createRedoAction(this, tr("&Redo"))};
    m_editActions[0]->setShortcuts(QKeySequence::Undo);
    m_editActions[1]->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    addSeparator();
    for (const auto &[text, key] : {std::pair(tr("Cu&t"), Qt::Key_X),
                                    {tr("&Copy"), Qt::Key_C},
                                    {tr("&Paste"), Qt::Key_V},
                                    {tr("Select &All"), Qt::Key_A}}) {
        m_editActions.append(
            new QAction(text + '\t' + QKeySequence(Qt::CTRL | key).toString(QKeySequence::NativeText), this));
        const auto forward = [this, pressed = key] {
            if (QWidget *target = window()->focusWidget()) {
                QKeyEvent press(QEvent::KeyPress, pressed, Qt::ControlModifier);
                QApplication::sendEvent(target, &press);
            }
        };
        connect(m_editActions.back(), &QAction::triggered, this, forward, Qt::QueuedConnection);
    }
    addSeparator();
}

void EditorPanel::addEditActions()
{
    const auto add = [this](const QString &text, const QKeySequence &keys,
                            const std::function<void()> &work) {
        m_editActions.append(addAction(text, keys, this, work));
    };
    add(tr("&Find…"), Qt::CTRL | Qt::Key_F, [this] { view().findBar().open(FindBar::Mode::Find); });
    add(tr("Find &Next"), Qt::Key_F3, [this] { view().findBar().findNext(); });
    add(tr("Find Pre&vious"), Qt::SHIFT | Qt::Key_F3, [this] { view().findBar().findPrevious(); });
    add(tr("R&eplace…"), Qt::CTRL | Qt::Key_H, [this] { view().findBar().open(FindBar::Mode::Replace); });
    add(tr("&Go to Line…"), Qt::CTRL | Qt::Key_G, [this] { askForLine(); });
    add(tr("Go to &Definition"), Qt::Key_F2, [this] { view().goToDefinition(); });
    m_editActions.back()->setShortcutContext(Qt::WidgetWithChildrenShortcut); // In a grid F2 edits a cell.
    addSeparator();
    add(tr("Complete &Word"), Qt::CTRL | Qt::Key_Space, [this] { view().completion().complete(); });
    add(tr("Toggle Co&mment"), Qt::CTRL | Qt::Key_Slash, [this] { view().editor().toggleComments(); });
    add(tr("Format the F&ile"), Qt::CTRL | Qt::SHIFT | Qt::Key_I, [this] { view().format(); });
    addSeparator();
    add(tr("Compile &Options…"), Qt::CTRL | Qt::Key_Comma, [this] { askForOptions(); });
}

void EditorPanel::addSeparator()
{
    m_editActions.append(new QAction(this));
    m_editActions.back()->setSeparator(true);
}

QLayout *EditorPanel::makeStatusLine()
{
    auto *listingButton = new QToolButton;
    listingButton->setDefaultAction(m_showListing);
    connect(m_options, &QToolButton::clicked, this, &EditorPanel::askForOptions);
    m_options->setAutoRaise(true);
    listingButton->setAutoRaise(true);
    QBoxLayout *line = boxRow({{m_note, 1}, m_place, m_options, listingButton}, 8);
    line->setContentsMargins(8, 0, 4, 0);
    return line;
}

void EditorPanel::showStatus()
{
    const std::shared_ptr<const Compilation> &compilation = m_workspace.builder.compilation();
    const bool hasHostCode = compilation && !compilation->hostCode.empty() && !m_workspace.runs.runsProgram();
    m_note->setText(hasHostCode ? tr("Dimmed code is for the host, and is not run.") : QString());

    const SourcePlace place = view().editor().caretPlace();
    m_place->setText(tr("Line %1, column %2").arg(place.line).arg(place.column));

    const QString flags = optionsText(m_workspace.document.experiment().options);
    const QString brief =
        fontMetrics().elidedText(flags, Qt::ElideRight, fontMetrics().averageCharWidth() * 30);
    m_options->setText(flags.isEmpty() ? tr("Options") : withoutMnemonic(brief));
    m_options->setToolTip(plainToolTip(flags.isEmpty() ? tr("Compile options") : flags));
}

void EditorPanel::askForLine()
{
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Go to Line"));
    dialog->setLabelText(tr("Line, from 1 to %L1").arg(view().editor().lines()));
    dialog->setIntRange(1, view().editor().lines());
    dialog->setIntValue(view().editor().caretPlace().line);
    connect(dialog, &QInputDialog::intValueSelected, this,
            [this](int line) { view().editor().goTo({line}); });
    dialog->open();
}

void EditorPanel::askForOptions()
{
    (new OptionsDialog(m_workspace.document, this))->open();
}

} // namespace warpglass::ui
