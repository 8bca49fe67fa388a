#include "ui/editor/FileView.h"

#include "core/platform/FileWriter.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/editor/ClangTools.h"
#include "ui/editor/CodeCompletion.h"
#include "ui/editor/DebugMarks.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/HeatMargin.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Controls.h"

#include <QKeyEvent>
#include <QToolTip>

namespace warpglass::ui {
namespace {

/// clangd needs one even for a file that is not on disk.
std::string absolutePathOf(const SourceFile &file)
{
    return std::filesystem::absolute(file.path.empty() ? "kernel.cu" : file.path);
}

} // namespace

FileView::FileView(Workspace &workspace, LanguageServer &server, Document &document,
                   const std::string &header)
    : m_workspace(workspace)
    , m_server(server)
    , m_editor(new SourceEditor(workspace, document, header))
    , m_findBar(new FindBar(*m_editor))
    , m_completion(new CodeCompletion(*m_editor))
{
    auto *heat = new HeatMargin(workspace, *m_editor, header);
    auto *marks = new DebugMarks(workspace, *m_editor, header);
    flushColumn(this, {{m_editor, 1}, m_findBar}, 0);
    setFocusProxy(m_editor);

    connect(m_editor, &SourceEditor::restyled, heat, &HeatMargin::restyle);
    connect(m_editor, &SourceEditor::restyled, marks, &DebugMarks::restyle);
    connect(m_editor, &SourceEditor::nameHovered, this, &FileView::describeName);
    connect(m_editor, &SourceEditor::definitionRequested, this, &FileView::goToDefinition);
    connect(m_completion, &CodeCompletion::namesRequested, this, &FileView::askForNames);
    connect(&document, &Document::changed, &m_formatting, &Task::abandon);
    if (!header.empty()) {
        connect(&document, &Document::sourceSpliced, this, [this, header](const Splice &splice) {
            m_workspace.debugging().breakpoints().follow(splice, m_editor->file().text, header);
        });
    }
}

void FileView::goToDefinition()
{
    m_server.findDefinition(placeAt(m_editor->caret()),
                            whileOpen(std::bind_front(&FileView::showDefinition, this)));
}

void FileView::format()
{
    m_formatting.run(
        [file = m_editor->file()](const Progress &progress) { return formatted(file, progress.stop); },
        [this](const Result<std::string> &text) {
            if (text) {
                takeFormatted(*text);
            } else {
                emit m_workspace.tasks.failed(text.error());
            }
        });
}

void FileView::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape && m_findBar->isVisible()) {
        m_findBar->dismiss();
    } else {
        event->ignore();
    }
}

CodePlace FileView::placeAt(long position) const
{
    return {{absolutePathOf(m_editor->file()), m_editor->file().text},
            m_workspace.document.experiment().options,
            static_cast<std::size_t>(position)};
}

void FileView::askForNames()
{
    const long caret = m_editor->caret();
    m_server.complete(placeAt(caret),
                      whileOpen(std::bind_front(&CodeCompletion::takeNames, m_completion, caret)));
}

void FileView::describeName(long position, QPoint onScreen)
{
    m_server.describe(placeAt(position),
                      whileOpen([this, onScreen, pointer = QCursor::pos()](const QString &text) {
                          if (QCursor::pos() == pointer) {
                              QToolTip::showText(onScreen, plainToolTip(text), m_editor->viewport());
                          }
                      }));
}

void FileView::showDefinition(const Result<LanguageServer::Definition> &definition)
{
    const auto liesIn = [&definition](const SourceFile &file) {
        return definition->path == absolutePathOf(file) || platform::isSameFile(definition->path, file.path);
    };
    if (!definition) {
        emit m_workspace.tasks.failed(definition.error());
    } else if (definition->path.empty()) {
        emit m_workspace.tasks.succeeded(tr("That is not defined in your code."));
    } else if (liesIn(m_editor->file())) {
        m_editor->goTo({definition->line, definition->column});
    } else if (liesIn(m_workspace.document.experiment().source)) {
        m_workspace.selection.pickPlace({definition->line, definition->column});
    } else {
        m_workspace.selection.pickLine({definition->line, definition->path});
    }
}

/// Replaces only what lies between the first difference and the last, which leaves the breakpoints around it.
void FileView::takeFormatted(const std::string &text)
{
    const std::string &old = m_editor->file().text;
    const auto head = static_cast<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
    std::size_t tail = 0;
    while (head + tail < std::min(old.size(), text.size())
           && old[old.size() - tail - 1] == text[text.size() - tail - 1]) {
        ++tail;
    }
    const int line = m_editor->caretPlace().line;
    m_editor->replaceRange({head, old.size() - tail}, text.substr(head, text.size() - head - tail));
    m_editor->showLine(line);
}

} // namespace warpglass::ui
