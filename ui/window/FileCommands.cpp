#include "ui/window/FileCommands.h"

#include "core/experiment/files/ExperimentFile.h"
#include "core/model/SourceLocation.h"
#include "ui/document/Document.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/window/Settings.h"

#include <QFileInfo>
#include <QMessageBox>

namespace warpglass::ui {
namespace {

constexpr const char *starterSource = R"(__global__ void kernel(float *data, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = 2 * data[i];
    }
}
)";

} // namespace

FileCommands::FileCommands(Document &document, const ExperimentBuilder *builder, Settings &settings,
                           QWidget *window)
    : m_document(document)
    , m_settings(settings)
    , m_window(window)
    , m_notice(new Banner)
    , m_lostWork(new Banner)
    , m_backgroundFailure(new Banner)
    , m_storage(m_document, builder)
    , m_recovery(m_document, m_storage)
{
    m_notice->setObjectName("notice");
    m_lostWork->setObjectName("lostWork");
    m_backgroundFailure->setObjectName("backgroundFailure");
    connect(&m_storage, &Storage::opened, this, &FileCommands::takeFile);
    connect(&m_storage, &Storage::saved, m_backgroundFailure, &Banner::clear);
    connect(&m_storage, &Storage::saved, this, &FileCommands::takeFile);
    connect(&m_storage, &Storage::failed, this, &FileCommands::showError);
    connect(&m_storage, &Storage::changedOnDisk, this, &FileCommands::offerReload);
    connect(&m_recovery, &Recovery::found, this, &FileCommands::offerLostWork);
    connect(&m_recovery, &Recovery::failed, this, [this](const Error &error) {
        showBackgroundFailure(tr("Unsaved work would not survive a crash."), error);
    });
    connect(&m_settings.file(), &SettingsFile::failed, this, [this](const Error &error) {
        showBackgroundFailure(tr("The window's settings were not stored."), error);
    });
    connect(&m_document.history(), &QUndoStack::cleanChanged, this, &FileCommands::titleChanged);
    if (builder != nullptr) {
        m_recovery.lookForLostWork();
    }
}

void FileCommands::open(const QString &path)
{
    maybeSave([this, path] { m_storage.open(path); });
}

void FileCommands::startNew(const QString &source)
{
    maybeSave([this, source] {
        experiment::Experiment fresh;
        fresh.source.text = source.isEmpty() ? starterSource : source.toStdString();
        m_storage.adopt(std::move(fresh), {}, !source.isEmpty());
    });
}

void FileCommands::save(const std::function<void()> &then)
{
    DataGrid::finishEditsIn(*m_window);
    if (m_storage.location().isOnDisk) {
        m_storage.save(then);
    } else {
        askToSave(then);
    }
}

void FileCommands::askToSave(const std::function<void()> &then)
{
    askWhereToSave(m_window, tr("Save As"), qtText(m_document.experiment().source.path),
                   {tr("CUDA source (*.cu *.cuh)")},
                   [this, then](const QString &path) { saveAs(path, then); });
}

void FileCommands::saveAs(const QString &sourcePath, const std::function<void()> &then)
{
    const std::string path = sourcePath.toStdString();
    if (m_storage.location().isOnDisk && platform::isSameFile(path, m_document.experiment().source.path)) {
        m_storage.save(then);
        return;
    }
    askToReplace(m_window, qtText(experiment::experimentPathFor(path)),
                 [this, sourcePath, then] { m_storage.saveAs(sourcePath, then); });
}

void FileCommands::maybeSave(const std::function<void()> &proceed)
{
    if (!m_document.isModified()) {
        proceed();
        return;
    }
    QMessageBox *question =
        newQuestion(m_window, tr("Unsaved Work"), tr("Save your changes to %1?").arg(name()));
    question->setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    question->setDefaultButton(QMessageBox::Save);
    const auto take = [this, proceed](int answer) {
        if (answer == QMessageBox::Save) {
            save(proceed);
        } else if (answer == QMessageBox::Discard) {
            proceed();
        }
    };
    connect(question, &QMessageBox::finished, this, take, Qt::QueuedConnection);
    question->open();
}

void FileCommands::showError(const Error &error)
{
    m_isOfferingReload = false;
    m_notice->showMessage(error.code == ErrorCode::Stopped ? Tone::Warning : Tone::Error,
                          qtText(error.message()));
    m_notice->addButton(tr("Dismiss"), [this] { m_notice->clear(); });
}

void FileCommands::showBackgroundFailure(const QString &consequence, const Error &error)
{
    m_backgroundFailure->showMessage(Tone::Warning, consequence, qtText(error.message()));
    m_backgroundFailure->addButton(tr("Dismiss"), [this] { m_backgroundFailure->clear(); });
}

void FileCommands::takeFile()
{
    m_notice->clear();
    if (m_storage.location().isOnDisk) {
        m_settings.addRecentFile(m_storage.path());
    }
    emit titleChanged();
}

void FileCommands::offerLostWork(const RecoveredWork &work)
{
    m_lostWork->showMessage(Tone::Info, tr("Warpglass ended with unsaved work on %1, from %2.")
                                            .arg(qtText(fileNameOf(work.experiment.source.path)),
                                                 QLocale().toString(work.time, QLocale::ShortFormat)));
    const auto offerNext = [this] {
        m_lostWork->clear();
        m_recovery.lookForLostWork();
    };
    m_lostWork->addButton(tr("Recover"), [this, work, offerNext] {
        maybeSave([this, work, offerNext] {
            m_recovery.recover(work);
            offerNext();
        });
    });
    m_lostWork->addButton(tr("Discard"), [this, work, offerNext] {
        m_recovery.discard(work);
        offerNext();
    });
}

void FileCommands::offerReload(const QStringList &paths)
{
    if (std::exchange(m_isOfferingReload, !paths.isEmpty())) {
        m_notice->clear();
    }
    if (paths.isEmpty()) {
        return;
    }
    const QString first = QFileInfo(paths.front()).fileName();
    const QString last = QFileInfo(paths.back()).fileName();
    m_notice->showMessage(Tone::Warning,
                          paths.size() == 1 ? tr("%1 has changed on disk.").arg(first)
                                            : tr("%1 and %2 have changed on disk.").arg(first, last),
                          m_storage.isSaveWaiting() ? tr("Nothing is saved until you choose.") : QString());
    m_notice->addButton(tr("Load the Disk's Version"), [this] { m_storage.reload(); });
    m_notice->addButton(tr("Keep Mine"), [this] {
        m_notice->clear();
        m_storage.keepMine();
    });
}

QString FileCommands::name() const
{
    return qtText(fileNameOf(m_document.experiment().source.path));
}

} // namespace warpglass::ui
