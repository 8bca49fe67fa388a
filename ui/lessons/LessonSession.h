#pragma once

#include "core/tools/lessons/Checker.h"
#include "core/tools/lessons/Course.h"
#include "ui/backend/Task.h"
#include "ui/lessons/LessonProgress.h"

#include <QTimer>

namespace warpglass::ui {

class Storage;
struct Workspace;

/// The lessons of one folder, or why they cannot be had.
struct ListedCourse
{
    QString folder;
    Result<tools::Course> course;

    std::span<const tools::Lesson> lessons() const
    {
        return course ? course->lessons : std::span<const tools::Lesson>();
    }
};

/// The courses, and the work on the open lesson.
///
/// A student's code is an ordinary file, and a lesson is open for as long as the document is that file. It is
/// saved after every pause in editing.
class LessonSession : public QObject
{
    Q_OBJECT

public:
    LessonSession(Workspace &workspace, Storage &storage);

    /// The built-in one comes first. Empty until they have been read.
    const std::vector<ListedCourse> &courses() const { return m_courses; }

    /// Takes a folder or a pack, and opens the first lesson there that is not passed yet.
    void addCourse(const QString &path);
    void removeCourse(const QString &folder);

    LessonProgress &lessonProgress() { return m_lessonProgress; }

    /// The open lesson, and the one after it in its course. Either may be null.
    const tools::Lesson *lesson() const { return m_lesson; }
    const tools::Lesson *nextLesson() const;

    void open(const tools::Lesson &lesson);

    void check();
    bool isChecking() const { return m_checking.isBusy(); }

    /// Of the last check, and whether the document is still what was checked.
    const std::optional<Result<tools::Assessment>> &assessment() const { return m_assessment; }
    bool isAssessmentCurrent() const;

    /// Whether the document, as it stands, has passed the check.
    bool isSolved() const;

    /// Runs the case that failed in the window, with the right values to hold it against.
    void showFailure();

    /// Writes the source, and the experiment beside it where the launch is the exercise. The lesson stays
    /// open.
    void saveCopy(const QString &sourcePath);

    // These are edits, and can be undone.
    void restoreInputs();
    void startAgain();
    void takeSolution();

signals:
    void coursesChanged();
    void lessonChanged();
    void assessmentChanged();

    /// The window opens it, once the work that it replaces is safe.
    void openRequested(const QString &path);

private:
    void loadCourses(const QString &folderToOpen = {});
    void openFirstOf(const QString &folder);
    void startCheck(const std::optional<platform::Isolation> &isolation);
    void showProgramCase(std::size_t index);
    void followDocument();
    void prepareWorkspace();
    void showSuccess();
    void autosave();
    void pickFailure();
    void replaceSettings(const QString &label, const experiment::Experiment &settings);
    void replaceAll(const QString &label, const experiment::Experiment &experiment);

    Workspace &m_workspace;
    Storage &m_storage;
    LessonProgress m_lessonProgress;
    std::vector<ListedCourse> m_courses;
    const tools::Lesson *m_lesson = nullptr; ///< In `m_courses`.

    std::shared_ptr<experiment::Runner>
        m_runner; ///< Its own, since checks stay on this computer's simulator.
    std::shared_ptr<const tools::Checker> m_checker;
    std::optional<Result<tools::Assessment>> m_assessment;
    experiment::Experiment m_assessed;
    bool m_isShowingFailure = false;

    QTimer m_pause;
    Task m_installing;
    Task m_loading;
    Task m_checking;
};

} // namespace warpglass::ui
