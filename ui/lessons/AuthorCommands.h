#pragma once

#include "core/tools/lessons/Authoring.h"

#include <QObject>

namespace warpglass::ui {

struct Workspace;

/// Making, editing and packing one's own lessons, from the first question on.
class AuthorCommands : public QObject
{
    Q_OBJECT

public:
    AuthorCommands(Workspace &workspace, QWidget *window);

    /// Of the workspace's experiment or program.
    void askToMakeLesson();
    void askToEditLesson();
    void askToPack();

signals:
    void tryRequested(const QString &folder);

private:
    Result<tools::LessonDraft> draft() const;
    void edit(const QString &folder, const std::string &origin);
    void pack(const QString &folder);

    Workspace &m_workspace;
    QWidget *m_window;
};

} // namespace warpglass::ui
