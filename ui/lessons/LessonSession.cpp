#include "ui/lessons/LessonSession.h"

#include "core/base/Containers.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/tools/lessons/Pack.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Storage.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <algorithm>
#include <utility>

namespace warpglass::ui {

using namespace experiment;
using namespace tools;

namespace {

constexpr std::chrono::milliseconds savingPause{500};

struct CheckOutcome
{
    std::shared_ptr<const Checker> checker;
    Result<Assessment> assessment;
};

/// `checker` is null the first time.
CheckOutcome checkAttempt(const Lesson &lesson, std::shared_ptr<const Checker> checker,
                          const Experiment &attempt, const AttemptContext &context)
{
    if (!checker) {
        auto created = Checker::create(lesson, context);
        if (!created) {
            return {nullptr, fail(created.error())};
        }
        checker = std::make_shared<const Checker>(std::move(*created));
    }
    return {checker, checker->assess(attempt, context)};
}

Result<std::string> courseFolderOf(const std::string &path, const Progress &progress)
{
    return isPackPath(path) ? installPack(path, progress)
                            : loadCourse(path).map([&path](const Course &) { return path; });
}

} // namespace

LessonSession::LessonSession(Workspace &workspace, Storage &storage)
    : m_workspace(workspace)
    , m_storage(storage)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(savingPause);
    connect(&m_pause, &QTimer::timeout, this, &LessonSession::autosave);
    connect(&workspace.document, &Document::changed, this, [this] {
        m_pause.start();
        emit assessmentChanged();
    });
    connect(&storage, &Storage::opened, this, &LessonSession::followDocument);
    connect(&storage, &Storage::opened, this, &LessonSession::prepareWorkspace);
    connect(&storage, &Storage::saved, this, &LessonSession::followDocument);
    connect(&workspace.runs, &RunController::recorded, this, &LessonSession::pickFailure,
            Qt::QueuedConnection);
    connect(&m_lessonProgress.file(), &SettingsFile::failed, &workspace.tasks, &TaskList::failed);
    loadCourses();
}

void LessonSession::addCourse(const QString &path)
{
    m_installing.run(std::bind_front(courseFolderOf, path.toStdString()),
                     [this](const Result<std::string> &folder) {
                         if (folder) {
                             m_lessonProgress.addCourse(qtText(*folder));
                         } else {
                             emit m_workspace.tasks.failed(folder.error());
                         }
                         loadCourses(qtText(folder.value_or("")));
                     });
}

void LessonSession::removeCourse(const QString &folder)
{
    m_lessonProgress.removeCourse(folder);
    loadCourses();
}

const Lesson *LessonSession::nextLesson() const
{
    for (const ListedCourse &course : m_courses) {
        for (std::size_t index = 1; index < course.lessons().size(); ++index) {
            if (&course.lessons()[index - 1] == m_lesson) {
                return &course.lessons()[index];
            }
        }
    }
    return nullptr;
}

void LessonSession::open(const Lesson &lesson)
{
    if (&lesson == m_lesson) {
        emit lessonChanged();
        return;
    }
    if (const Result<> begun = m_lessonProgress.begin(lesson); !begun) {
        emit m_workspace.tasks.failed(begun.error());
        return;
    }
    const auto request = [this, path = m_lessonProgress.sourcePathOf(lesson)] { emit openRequested(path); };
    if (m_lesson && m_workspace.document.isModified()) {
        m_pause.stop();
        m_storage.save(request);
    } else {
        request();
    }
}

void LessonSession::check()
{
    if (m_lesson && m_lesson->rules.isProgram) {
        m_workspace.trust.request(m_workspace.document.experiment().source.path,
                                  std::bind_front(&LessonSession::startCheck, this));
    } else {
        startCheck(std::nullopt);
    }
}

void LessonSession::startCheck(const std::optional<platform::Isolation> &isolation)
{
    if (!m_lesson) {
        return;
    }
    if (!m_runner) {
        m_runner = std::make_shared<Runner>(client::ClientOptions{.keepSpare = false});
    }
    m_assessment.reset();
    m_assessed = m_workspace.document.experiment();
    m_checking.run(
        [lesson = *m_lesson, checker = m_checker, attempt = m_assessed, isolation,
         runner = m_runner](const Progress &progress) {
            return checkAttempt(lesson, checker, attempt, {*runner, isolation, progress.stop});
        },
        [this](CheckOutcome outcome) {
            m_checker = std::move(outcome.checker);
            m_assessment = std::move(outcome.assessment);
            if (*m_assessment && (*m_assessment)->passed()) {
                m_lessonProgress.notePassed(*m_lesson);
                showSuccess();
            }
            emit assessmentChanged();
        });
    emit assessmentChanged();
}

bool LessonSession::isAssessmentCurrent() const
{
    const Experiment &now = m_workspace.document.experiment();
    return m_checker && m_checker->experimentFor(now, 0) == m_checker->experimentFor(m_assessed, 0);
}

bool LessonSession::isSolved() const
{
    return m_assessment && *m_assessment && (*m_assessment)->passed() && isAssessmentCurrent();
}

void LessonSession::showFailure()
{
    if (!m_assessment || !*m_assessment) {
        return;
    }
    const Assessment failure = **m_assessment;
    if (failure.line && isAssessmentCurrent()) {
        m_workspace.selection.pickPlace({*failure.line});
    }
    if (failure.counter) {
        m_workspace.selection.pickCounter(*failure.counter);
    }
    if (!failure.failedCase) {
        return;
    }
    if (m_lesson->rules.isProgram) {
        showProgramCase(*failure.failedCase);
        m_workspace.runs.checkOnSimulator();
        return;
    }
    const QString folder = QFileInfo(m_lessonProgress.sourcePathOf(*m_lesson)).path();
    const auto experiment =
        m_checker->experimentShowing(failure, m_workspace.document.experiment(), folder.toStdString());
    if (!experiment) {
        emit m_workspace.tasks.failed(experiment.error());
        return;
    }
    replaceSettings(tr("Show Me"), *experiment);
    m_isShowingFailure = true;
    m_workspace.runs.checkOnSimulator();
}

void LessonSession::showProgramCase(std::size_t index)
{
    m_workspace.runs.preferProgram(true);
    m_workspace.program.setWords({.arguments = qtText(m_lesson->argumentsAt(index))});
}

void LessonSession::saveCopy(const QString &sourcePath)
{
    if (!m_lesson) {
        return;
    }
    Experiment copy = m_lesson->starter;
    m_lesson->takeLaunchOf(m_workspace.document.experiment(), copy);
    copy.source = {sourcePath.toStdString(), m_workspace.document.experiment().source.text};
    const auto write = [copy,
                        withLaunch = m_lesson->rules.takesStudentsLaunch](const Progress &) -> Result<> {
        std::vector files{platform::pendingFile(copy.source.path, copy.source.text)};
        if (withLaunch) {
            const auto beside = experimentFileFor(copy, experimentPathFor(copy.source.path));
            WARPGLASS_TRY(beside);
            files.push_back(pendingTextFile(*beside));
        }
        return platform::writeFiles(files);
    };
    const QString done = m_lesson->rules.takesStudentsLaunch
                             ? tr("Saved %1 and its .warp.toml file. Hand in both.")
                             : tr("Saved %1.");
    m_workspace.tasks.start(write, done.arg(sourcePath));
}

void LessonSession::restoreInputs()
{
    Experiment settings = m_lesson->starter;
    m_lesson->takeLaunchOf(m_workspace.document.experiment(), settings);
    replaceSettings(tr("Restore the Inputs"), settings);
    if (m_lesson->rules.isProgram) {
        showProgramCase(0);
    }
}

void LessonSession::startAgain()
{
    replaceAll(tr("Restart the Lesson"), m_lesson->starter);
}

void LessonSession::takeSolution()
{
    replaceAll(tr("Use the Solution"), m_lesson->solution.value());
}

void LessonSession::loadCourses(const QString &folderToOpen)
{
    m_loading.run(
        [folders =
             QStringList(qtText(builtInCourseFolder())) + m_lessonProgress.courses()](const Progress &) {
            return mapped(folders, [](const QString &folder) {
                return ListedCourse{folder, loadCourse(folder.toStdString())};
            });
        },
        [this, folderToOpen](std::vector<ListedCourse> courses) {
            // The old ones live until the open lesson has been found anew.
            std::swap(m_courses, courses);
            followDocument();
            if (courses.empty()) {
                prepareWorkspace(); // The document was opened before it could be known for a lesson.
            }
            emit coursesChanged();
            openFirstOf(folderToOpen);
        });
}

void LessonSession::openFirstOf(const QString &folder)
{
    const auto course = std::ranges::find(m_courses, folder, &ListedCourse::folder);
    if (course == m_courses.end() || !course->course) {
        return;
    }
    const auto isPassed = [this](const Lesson &lesson) { return m_lessonProgress.hasPassed(lesson); };
    const auto unsolved = std::ranges::find_if_not(course->lessons(), isPassed);
    open(unsolved != course->lessons().end() ? *unsolved : course->lessons().front());
}

void LessonSession::followDocument()
{
    const QFileInfo source(qtText(m_workspace.document.experiment().source.path));
    const Lesson *found = nullptr;
    for (const ListedCourse &course : m_courses) {
        for (const Lesson &lesson : course.lessons()) {
            if (!found && m_storage.location().isOnDisk
                && source.filePath() == m_lessonProgress.sourcePathOf(lesson)) {
                found = &lesson;
            }
        }
    }
    if (std::exchange(m_lesson, found) != found) {
        m_checking.abandon();
        m_checker.reset();
        m_assessment.reset();
        m_isShowingFailure = false;
        emit lessonChanged();
    }
}

void LessonSession::prepareWorkspace()
{
    if (!m_lesson) {
        return;
    }
    // The texts count on findings and pictures, which a GPU does not give.
    if (const auto device = m_workspace.builder.deviceId(); device && !device->isSimulator()) {
        m_workspace.builder.chooseDevice(DeviceId::simulator());
    }
    m_workspace.runs.setChecking(true);
    if (m_lesson->rules.isProgram) {
        showProgramCase(0);
    }
    const std::string &text = m_workspace.document.experiment().source.text;
    if (const std::size_t start = text.find(m_lesson->rules.isProgram ? "int main" : "__global__");
        start != std::string::npos) {
        const auto linesAbove = std::ranges::count(std::string_view(text).substr(0, start), '\n');
        m_workspace.selection.pickPlace({static_cast<int>(linesAbove) + 1, 1});
    }
}

/// The results and pictures may still be those of the code that failed.
void LessonSession::showSuccess()
{
    if (isAssessmentCurrent() && !m_workspace.runs.isRecordCurrent() && !m_workspace.debugging().isActive()) {
        m_workspace.runs.checkOnSimulator();
    }
}

void LessonSession::autosave()
{
    if (m_lesson && m_workspace.document.isModified()) {
        m_storage.save();
    }
}

void LessonSession::pickFailure()
{
    if (!std::exchange(m_isShowingFailure, false) || !m_assessment || !*m_assessment) {
        return;
    }
    if (const Assessment &failure = **m_assessment; failure.cell) {
        m_workspace.selection.pickCell(BufferCell{failure.buffer, *failure.cell});
    }
}

void LessonSession::replaceSettings(const QString &label, const Experiment &settings)
{
    // The document's data files are named from its own folder, and writing the settings out renames them so.
    const std::string path = experimentPathFor(m_workspace.document.experiment().source.path);
    auto moved = parseExperiment(experimentText(settings, path), path);
    if (!moved) {
        emit m_workspace.tasks.failed(moved.error());
        return;
    }
    m_workspace.document.change(label, [&moved](Experiment &experiment) {
        moved->source = experiment.source;
        experiment = *moved;
    });
}

void LessonSession::replaceAll(const QString &label, const Experiment &experiment)
{
    Document &document = m_workspace.document;
    document.history().beginMacro(label);
    document.spliceSource({0, document.experiment().source.text, experiment.source.text});
    replaceSettings(label, experiment);
    document.history().endMacro();
}

} // namespace warpglass::ui
