#include "ui/lessons/LessonProgress.h"

#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/program/ForeignCode.h"
#include "core/platform/FolderLock.h"
#include "core/tools/lessons/Course.h"
#include "ui/widgets/Controls.h"

#include <algorithm>

namespace warpglass::ui {

using tools::Lesson;

namespace {

constexpr int formatVersion = 1;

QString keyOf(const Lesson &lesson)
{
    const QDir course = QFileInfo(qtText(lesson.folder)).dir();
    const bool isBuiltIn = course == QDir(qtText(tools::builtInCourseFolder()));
    return (isBuiltIn ? "built-in" : course.dirName()) + '/' + qtText(lesson.id);
}

} // namespace

LessonProgress::LessonProgress()
    : m_folder(qtText(experiment::lessonWorkFolder().string()))
    , m_store(m_folder.filePath("progress.ini"), formatVersion)
{}

bool LessonProgress::hasPassed(const Lesson &lesson) const
{
    return m_store.value(keyOf(lesson) + "/passed").toBool();
}

void LessonProgress::notePassed(const Lesson &lesson)
{
    m_store.setValue(keyOf(lesson) + "/passed", true);
}

std::size_t LessonProgress::hintsShown(const Lesson &lesson) const
{
    return std::min<std::size_t>(m_store.value(keyOf(lesson) + "/hints").toUInt(), lesson.text.hints.size());
}

void LessonProgress::noteHintsShown(const Lesson &lesson, std::size_t count)
{
    m_store.setValue(keyOf(lesson) + "/hints", static_cast<uint>(count));
}

QStringList LessonProgress::courses() const
{
    return m_store.value("courses").toStringList();
}

void LessonProgress::addCourse(const QString &folder)
{
    m_store.changeValue("courses", [&folder](const QVariant &stored) {
        QStringList folders = stored.toStringList() << folder;
        folders.removeDuplicates();
        return folders;
    });
}

void LessonProgress::removeCourse(const QString &folder)
{
    m_store.changeValue("courses", [&folder](const QVariant &stored) {
        QStringList folders = stored.toStringList();
        folders.removeAll(folder);
        return folders;
    });
}

QString LessonProgress::sourcePathOf(const Lesson &lesson) const
{
    return QDir::cleanPath(m_folder.filePath(keyOf(lesson) + '/' + qtText(lesson.id) + ".cu"));
}

Result<> LessonProgress::begin(const Lesson &lesson) const
{
    const QFileInfo source(sourcePathOf(lesson));
    const platform::FolderLock lock(source.path().toStdString());
    experiment::Experiment copy = lesson.starter;
    copy.source.path = source.filePath().toStdString();
    if (!source.exists()) {
        WARPGLASS_TRY(platform::writeFile(copy.source.path, copy.source.text));
    }
    const std::string beside = experiment::experimentPathFor(copy.source.path);
    return QFileInfo::exists(qtText(beside)) ? Result<>() : saveExperiment(copy, beside);
}

} // namespace warpglass::ui
