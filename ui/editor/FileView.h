#pragma once

#include "ui/backend/Task.h"
#include "ui/editor/LanguageServer.h"

#include <QPointer>
#include <QWidget>

namespace warpglass::ui {

class CodeCompletion;
class Document;
class FindBar;
class SourceEditor;
struct Workspace;

/// The editor of one file with its margins, its find bar, and what clangd and clang-format add.
class FileView : public QWidget
{
    Q_OBJECT

public:
    /// `header` is as for a SourceEditor.
    FileView(Workspace &workspace, LanguageServer &server, Document &document, const std::string &header);

    SourceEditor &editor() const { return *m_editor; }
    FindBar &findBar() const { return *m_findBar; }
    CodeCompletion &completion() const { return *m_completion; }

    void goToDefinition();
    void format();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    CodePlace placeAt(long position) const;
    void askForNames();
    void describeName(long position, QPoint onScreen);
    void showDefinition(const Result<LanguageServer::Definition> &definition);
    void takeFormatted(const std::string &text);

    /// For an answer that may come after this view has gone.
    template <class Answer>
    auto whileOpen(Answer answer)
    {
        return [view = QPointer(this), answer](const auto &result) {
            if (view) {
                answer(result);
            }
        };
    }

    Workspace &m_workspace;
    LanguageServer &m_server;
    SourceEditor *m_editor;
    FindBar *m_findBar;
    CodeCompletion *m_completion;
    Task m_formatting;
};

} // namespace warpglass::ui
