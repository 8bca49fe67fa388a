#pragma once

#include <QWidget>

namespace warpglass::ui {

class LessonSession;
class Storage;
struct Workspace;

/// The parts of the window that a lesson's text can link to.
enum class LessonLink { Launch, Threads, Access, Buffer, Results, Counters, HostCode };

/// The list of lessons, or the one whose code is in the editor.
class LessonsPanel : public QWidget
{
    Q_OBJECT

public:
    LessonsPanel(Workspace &workspace, Storage &storage);

    bool isLessonOpen() const;

    /// Takes a folder or a pack, and opens a lesson of it.
    void addCourse(const QString &path);

    QSize sizeHint() const override;

signals:
    /// A lesson was opened or left.
    void lessonChanged();

    /// Open this file as the user's own, after protecting unsaved work.
    void openRequested(const QString &path);

    void linkFollowed(warpglass::ui::LessonLink link);

private:
    void follow(const QString &place);

    LessonSession *m_lessonSession;
};

} // namespace warpglass::ui
