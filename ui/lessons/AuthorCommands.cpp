#include "ui/lessons/AuthorCommands.h"

#include "core/base/Containers.h"
#include "core/platform/FileWriter.h"
#include "core/tools/lessons/Pack.h"
#include "ui/document/Workspace.h"
#include "ui/lessons/AuthorDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QDir>

namespace warpglass::ui {

using namespace tools;

namespace {

Result<> writeNewLesson(const std::string &folder, const LessonDraft &draft)
{
    if (QFileInfo::exists(qtText(folder))) {
        return fail(ErrorCode::BadFile, folder + " is there already.",
                    "Give the lesson's folder a new name.");
    }
    return platform::writeFilesInto(folder, draft);
}

Result<> writePack(const std::string &folder, const std::string &path,
                   const std::optional<platform::Isolation> &isolation, const Progress &progress)
{
    const Result<Course> course = loadCourse(folder);
    WARPGLASS_TRY(course);
    experiment::Runner runner(client::ClientOptions{.keepSpare = false});
    const auto entries =
        packEntries(*course, Solutions::Withhold, {runner, isolation, progress.stop}, progress);
    WARPGLASS_TRY(entries);
    return writeZip(path, *entries);
}

} // namespace

AuthorCommands::AuthorCommands(Workspace &workspace, QWidget *window)
    : QObject(window)
    , m_workspace(workspace)
    , m_window(window)
{}

void AuthorCommands::askToMakeLesson()
{
    const Result<LessonDraft> files = draft();
    if (!files) {
        emit m_workspace.tasks.failed(files.error());
        return;
    }
    const std::string source = m_workspace.document.experiment().source.path;
    askWhereToSave(m_window, tr("Name the Lesson's New Folder"), QFileInfo(qtText(source)).baseName(),
                   {tr("Lesson folder (*)")}, [=, this](const QString &folder) {
                       m_workspace.tasks.start(
                           [=](const Progress &) { return writeNewLesson(folder.toStdString(), *files); }, {},
                           [=, this] { edit(folder, source); });
                   });
}

void AuthorCommands::askToEditLesson()
{
    askForFolder(m_window, tr("Edit a Lesson"), [this](const QString &folder) {
        if (isLessonFolder(folder.toStdString())) {
            edit(folder, folder.toStdString());
        } else {
            emit m_workspace.tasks.failed({ErrorCode::BadFile, folder.toStdString() + " is no lesson.",
                                           "Choose a folder that has a lesson.md."});
        }
    });
}

void AuthorCommands::askToPack()
{
    askForFolder(m_window, tr("Choose a Lesson, or a Folder of Lessons"),
                 std::bind_front(&AuthorCommands::pack, this));
}

Result<LessonDraft> AuthorCommands::draft() const
{
    const ExperimentBuilder &builder = m_workspace.builder;
    if (m_workspace.runs.runsProgram()) {
        return draftProgramLesson(m_workspace.document.experiment(),
                                  m_workspace.program.words().arguments.toStdString());
    }
    if (!builder.isCompilationCurrent() || !builder.compilation()->succeeded
        || !builder.binding().problems.empty()) {
        return fail(ErrorCode::BadArgument, "A lesson is made of code that runs, which becomes its solution.",
                    "Mend the problems first.");
    }
    const std::vector<Buffer> inputs = mapped(builder.binding().job.buffers, &JobBuffer::input);
    return draftKernelLesson(builder.effective(), *builder.compilation(), inputs);
}

/// `origin` is where the code has come from.
void AuthorCommands::edit(const QString &folder, const std::string &origin)
{
    m_workspace.trust.request(origin, [this, folder](const std::optional<platform::Isolation> &isolation) {
        auto *dialog = new AuthorDialog(folder, isolation, m_window);
        connect(dialog, &AuthorDialog::tryRequested, this, &AuthorCommands::tryRequested);
        connect(dialog, &AuthorDialog::packRequested, this, &AuthorCommands::pack);
        dialog->open();
    });
}

void AuthorCommands::pack(const QString &folder)
{
    const auto write = [this, folder](const QString &path) {
        m_workspace.trust.request(
            folder.toStdString(), [=, this](const std::optional<platform::Isolation> &isolation) {
                m_workspace.tasks.start(
                    std::bind_front(writePack, folder.toStdString(), path.toStdString(), isolation),
                    tr("Saved %1, without the solutions.").arg(QFileInfo(path).fileName()));
            });
    };
    askWhereToSave(m_window, tr("Save the Pack"), QDir::cleanPath(folder) + qtText(packExtension),
                   {tr("Packs of lessons (*.warplessons)")}, write);
}

} // namespace warpglass::ui
