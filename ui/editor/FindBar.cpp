#include "ui/editor/FindBar.h"

#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

namespace warpglass::ui {
namespace {

using Sci = QsciScintillaBase;

QLineEdit *makeField(const QString &name)
{
    QLineEdit *field = textField(name);
    field->setFont(codeFont());
    return field;
}

} // namespace

FindBar::FindBar(SourceEditor &editor)
    : m_editor(editor)
    , m_wanted(makeField(tr("Find")))
    , m_replacement(makeField(tr("Replace with")))
    , m_matchCase(new QCheckBox(tr("Match case")))
    , m_wholeWords(new QCheckBox(tr("Whole words")))
    , m_count(mutedLabel())
    , m_replacePart(makeReplacePart())
{
    QToolButton *previous = iconButton(Glyph::ChevronUp, tr("Previous match"));
    QToolButton *next = iconButton(Glyph::ChevronDown, tr("Next match"));
    QToolButton *close = iconButton(Glyph::Close, tr("Close the search"));
    m_count->setMinimumWidth(fontMetrics().horizontalAdvance(tr("No matches")));
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 4, 4);
    grid->setVerticalSpacing(4);
    int column = 0;
    for (QWidget *widget : QWidgetList{m_wanted, m_count, previous, next, m_matchCase, m_wholeWords, close}) {
        grid->addWidget(widget, 0, column++);
    }
    grid->addWidget(m_replacement, 1, 0);
    grid->addWidget(m_replacePart, 1, 1, 1, column - 1, Qt::AlignLeft);
    grid->setColumnStretch(0, 1);
    setTabOrder(m_wanted, m_replacement);
    hide();

    connect(m_wanted, &QLineEdit::textEdited, this, &FindBar::searchFromSelection);
    connect(m_matchCase, &QCheckBox::toggled, this, &FindBar::searchFromSelection);
    connect(m_wholeWords, &QCheckBox::toggled, this, &FindBar::searchFromSelection);
    connect(previous, &QToolButton::clicked, this, &FindBar::findPrevious);
    connect(next, &QToolButton::clicked, this, &FindBar::findNext);
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    connect(&editor, &QsciScintilla::selectionChanged, this, &FindBar::showCount);

    // Scintilla cannot search in the middle of an edit.
    auto *afterEdit = new QTimer(this);
    afterEdit->setSingleShot(true);
    connect(&editor, &QsciScintilla::textChanged, afterEdit, qOverload<>(&QTimer::start));
    connect(afterEdit, &QTimer::timeout, this, &FindBar::search);
}

QWidget *FindBar::makeReplacePart()
{
    auto *one = new QPushButton(tr("Replace"));
    auto *all = new QPushButton(tr("Replace All"));
    connect(one, &QPushButton::clicked, this, &FindBar::replaceOne);
    connect(all, &QPushButton::clicked, this, &FindBar::replaceAll);
    auto *part = new QWidget;
    flushRow(part, {one, all});
    return part;
}

void FindBar::open(Mode mode)
{
    const QString selected = m_editor.selectedText();
    if (!selected.isEmpty() && !selected.contains('\n')) {
        m_wanted->setText(selected);
    }
    m_replacement->setVisible(mode == Mode::Replace);
    m_replacePart->setVisible(mode == Mode::Replace);
    show();
    m_wanted->setFocus();
    m_wanted->selectAll();
    search();
}

void FindBar::dismiss()
{
    hide();
    search();
    m_editor.setFocus();
}

void FindBar::findNext()
{
    if (isHidden()) {
        open(Mode::Find);
    }
    selectFirstFrom(m_editor.selection().end);
}

void FindBar::findPrevious()
{
    if (isHidden()) {
        open(Mode::Find);
    }
    if (!m_matches.empty()) {
        const auto current =
            std::ranges::lower_bound(m_matches, m_editor.selection().begin, {}, &TextRange::begin);
        m_editor.select(*std::prev(current == m_matches.begin() ? m_matches.end() : current));
    }
    showCount();
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (isReturn && m_replacement->hasFocus()) {
        replaceOne();
    } else if (isReturn && event->modifiers().testFlag(Qt::ShiftModifier)) {
        findPrevious();
    } else if (isReturn) {
        findNext();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FindBar::search()
{
    m_matches.clear();
    const QByteArray wanted = isHidden() ? QByteArray() : m_wanted->text().toUtf8();
    m_editor.SendScintilla(Sci::SCI_SETSEARCHFLAGS,
                           (m_matchCase->isChecked() ? Sci::SCFIND_MATCHCASE : 0)
                               | (m_wholeWords->isChecked() ? Sci::SCFIND_WHOLEWORD : 0));
    for (std::size_t from = 0; !wanted.isEmpty(); from = m_matches.back().end) {
        m_editor.SendScintilla(Sci::SCI_SETTARGETRANGE, from, static_cast<long>(m_editor.length()));
        const long start = m_editor.SendScintilla(Sci::SCI_SEARCHINTARGET,
                                                  static_cast<uintptr_t>(wanted.size()), wanted.constData());
        if (start < 0) {
            break;
        }
        m_matches.push_back({static_cast<std::size_t>(start),
                             static_cast<std::size_t>(m_editor.SendScintilla(Sci::SCI_GETTARGETEND))});
    }
    m_editor.markMatches(m_matches);
    showCount();
}

void FindBar::searchFromSelection()
{
    search();
    selectFirstFrom(m_editor.selection().begin);
}

void FindBar::selectFirstFrom(std::size_t position)
{
    if (!m_matches.empty()) {
        const auto next = std::ranges::lower_bound(m_matches, position, {}, &TextRange::begin);
        m_editor.select(next == m_matches.end() ? m_matches.front() : *next);
    }
    showCount();
}

void FindBar::showCount()
{
    const auto current = std::ranges::find(m_matches, m_editor.selection());
    if (m_matches.empty()) {
        m_count->setText(m_wanted->text().isEmpty() ? QString() : tr("No matches"));
    } else if (current == m_matches.end()) {
        m_count->setText(tr("%L1 found").arg(m_matches.size()));
    } else {
        m_count->setText(tr("%L1 of %L2").arg(current - m_matches.begin() + 1).arg(m_matches.size()));
    }
}

void FindBar::replaceOne()
{
    search();
    // What is not selected has not been seen yet, so it is only shown.
    if (std::ranges::count(m_matches, m_editor.selection()) > 0) {
        m_editor.replaceRange(m_editor.selection(), m_replacement->text().toStdString());
        search();
    }
    findNext();
}

void FindBar::replaceAll()
{
    search();
    if (m_matches.empty()) {
        return;
    }
    const TextRange whole{m_matches.front().begin, m_matches.back().end};
    const std::string replacement = m_replacement->text().toStdString();
    std::string replaced;
    std::size_t copied = whole.begin;
    for (const TextRange &match : m_matches) {
        replaced += m_editor.bytes(static_cast<long>(copied), static_cast<long>(match.begin)) + replacement;
        copied = match.end;
    }
    m_editor.replaceRange(whole, std::move(replaced));
}

} // namespace warpglass::ui
