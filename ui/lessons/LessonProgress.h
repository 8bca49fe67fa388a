#pragma once

#include "core/tools/lessons/Lesson.h"
#include "ui/document/SettingsFile.h"

#include <QDir>

namespace warpglass::ui {

/// What is kept of a student's way through the lessons, in the user's data folder. A lesson is known by its
/// id and by the name of its course's folder, so a course may move.
class LessonProgress
{
public:
    LessonProgress();

    const SettingsFile &file() const { return m_store; }

    bool hasPassed(const tools::Lesson &lesson) const;
    void notePassed(const tools::Lesson &lesson);

    std::size_t hintsShown(const tools::Lesson &lesson) const;
    void noteHintsShown(const tools::Lesson &lesson, std::size_t count);

    /// The folders of lessons that the user has added.
    QStringList courses() const;
    void addCourse(const QString &folder);
    void removeCourse(const QString &folder);

    /// Where the student's code lies, once the lesson is begun. Its experiment lies beside it.
    QString sourcePathOf(const tools::Lesson &lesson) const;

    /// Copies the starter there, but replaces nothing.
    Result<> begin(const tools::Lesson &lesson) const;

private:
    QDir m_folder;
    SettingsFile m_store;
};

} // namespace warpglass::ui
