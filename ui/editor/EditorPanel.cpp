#include "ui/editor/EditorPanel.h"

#include "ui/document/Workspace.h"
#include "ui/editor/CodeCompletion.h"
#include "ui/editor/DebugMarks.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/HeaderPane.h"
#include "ui/editor/HeatMargin.h"
#include "ui/editor/ListingPane.h"
#include "ui/editor/OptionsDialog.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Controls.h"

#include <QAction>
#include <QBoxLayout>
#include <QInputDialog>
#include <QSplitter>

namespace warpglass::ui {

EditorPanel::EditorPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_editor(new SourceEditor(workspace))
    , m_findBar(new FindBar(*m_editor))
    , m_listing(new ListingPane(workspace.builder, *m_editor))
    , m_note(new ElidedLabel)
    , m_place(mutedLabel())
    , m_options(new QToolButton)
{
    auto *header = new HeaderPane(workspace);
    auto *files = new QSplitter(Qt::Vertical);
    files->setChildrenCollapsible(false);
    files->addWidget(m_editor);
    files->addWidget(header);
    files->setSizes({5000, 5000});
    header->hide();
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(files);
    splitter->addWidget(m_listing);
    splitter->setSizes({6000, 4000});
    m_listing->hide();
    connect(m_editor, &SourceEditor::restyled, new HeatMargin(workspace, *m_editor), &HeatMargin::restyle);
    connect(m_editor, &SourceEditor::restyled, new DebugMarks(workspace, *m_editor), &DebugMarks::restyle);
    addEditActions();

    QBoxLayout *layout = flushColumn(this);
    layout->setSpacing(0);
    layout->addWidget(splitter, 1);
    layout->addWidget(m_findBar);
    layout->addLayout(makeStatusLine(addListingAction()));
    setFocusProxy(m_editor);

    connect(header, &HeaderPane::closed, this,
            [this] { m_workspace.selection.pickLine({m_editor->caretPlace().line}); });
    connect(m_editor, &QsciScintilla::cursorPositionChanged, this, &EditorPanel::showStatus);
    connect(&workspace.builder, &ExperimentBuilder::stateChanged, this, &EditorPanel::showStatus);
    connect(&workspace.runs, &RunController::subjectChanged, this, &EditorPanel::showStatus);
    showStatus();
}

void EditorPanel::addEditActions()
{
    const auto add = [this](const QString &text, const QKeySequence &keys,
                            const std::function<void()> &work) {
        m_editActions.append(addAction(text, keys, this, work));
        m_editor->releaseKeys(keys);
    };
    const auto separate = [this] {
        m_editActions.append(new QAction(this));
        m_editActions.back()->setSeparator(true);
    };
    auto *assistant = new CodeCompletion(*m_editor);
    add(tr("&Find…"), Qt::CTRL | Qt::Key_F, [this] { m_findBar->open(FindBar::Mode::Find); });
    add(tr("Find &Next"), Qt::Key_F3, [this] { m_findBar->findNext(); });
    add(tr("Find &Previous"), Qt::SHIFT | Qt::Key_F3, [this] { m_findBar->findPrevious(); });
    add(tr("R&eplace…"), Qt::CTRL | Qt::Key_H, [this] { m_findBar->open(FindBar::Mode::Replace); });
    add(tr("&Go to Line…"), Qt::CTRL | Qt::Key_G, [this] { askForLine(); });
    separate();
    add(tr("Complete &Word"), Qt::CTRL | Qt::Key_Space, [assistant] { assistant->complete(); });
    add(tr("Toggle &Comment"), Qt::CTRL | Qt::Key_Slash, [this] { m_editor->toggleComments(); });
    separate();
    add(tr("Compile &Options…"), Qt::CTRL | Qt::Key_Comma, [this] { askForOptions(); });
}

QAction *EditorPanel::addListingAction()
{
    QAction *action = addAction(tr("&PTX and SASS"), Qt::CTRL | Qt::Key_M);
    action->setCheckable(true);
    action->setToolTip(tr("Show the compiled code beside the source"));
    connect(action, &QAction::toggled, m_listing, &QWidget::setVisible);
    connect(m_listing, &ListingPane::closeRequested, action, &QAction::toggle);
    m_viewActions.append(action);
    return action;
}

QLayout *EditorPanel::makeStatusLine(QAction *listing)
{
    auto *listingButton = new QToolButton;
    listingButton->setDefaultAction(listing);
    m_options->setAccessibleName(tr("Compile options"));
    connect(m_options, &QToolButton::clicked, this, &EditorPanel::askForOptions);
    auto *line = new QHBoxLayout;
    line->setContentsMargins(8, 0, 4, 0);
    line->setSpacing(8);
    line->addWidget(m_note, 1);
    line->addWidget(m_place);
    for (QToolButton *button : {m_options, listingButton}) {
        button->setAutoRaise(true);
        line->addWidget(button);
    }
    return line;
}

void EditorPanel::showStatus()
{
    const std::shared_ptr<const Compilation> &compilation = m_workspace.builder.compilation();
    const bool hasHostCode = compilation && !compilation->hostCode.empty() && !m_workspace.runs.runsProgram();
    m_note->setText(hasHostCode ? tr("Dimmed code is for the host, and is not run.") : QString());

    const SourcePlace place = m_editor->caretPlace();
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
    dialog->setLabelText(tr("Line, from 1 to %L1").arg(m_editor->lines()));
    dialog->setIntRange(1, m_editor->lines());
    dialog->setIntValue(m_editor->caretPlace().line);
    connect(dialog, &QInputDialog::intValueSelected, this,
            [this](int line) { m_workspace.selection.pickPlace({line}); });
    dialog->open();
}

void EditorPanel::askForOptions()
{
    (new OptionsDialog(m_workspace.document, this))->open();
}

} // namespace warpglass::ui
