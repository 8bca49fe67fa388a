#pragma once

#include "core/tools/lessons/Authoring.h"
#include "ui/backend/Task.h"

#include <QDialog>
#include <QTimer>

class QTabWidget;

namespace warpglass::ui {

class Banner;
class MarkdownView;
class MessageList;

/// Edits the files of a lesson's folder, beside its text as a student will see it. After each pause it saves
/// them, and says what is still weak.
class AuthorDialog : public QDialog
{
    Q_OBJECT

public:
    AuthorDialog(QString folder, std::optional<platform::Isolation> isolation, QWidget *parent);

    /// It stays open while an edit cannot be saved, unless it is asked twice.
    void done(int result) override;

signals:
    void tryRequested(const QString &folder);
    void packRequested(const QString &folder);

private:
    QLayout *createButtons();
    void addFile(const QString &title, const std::string &name);
    void takeEdit(const std::string &name, std::string text);
    void showPreview(const std::string &markdown);
    bool save();
    void review();
    void showReview(const Result<tools::LessonReview> &review);

    QString m_folder;
    std::optional<platform::Isolation> m_isolation;
    std::shared_ptr<experiment::Runner> m_runner;
    tools::LessonDraft m_unsaved;
    bool m_hasWarned = false;
    QTabWidget *m_files;
    MarkdownView *m_preview;
    Banner *m_summary;
    MessageList *m_weaknesses;
    QTimer m_pause;
    Task m_reviewing;
};

} // namespace warpglass::ui
