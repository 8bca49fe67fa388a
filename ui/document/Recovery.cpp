#include "ui/document/Recovery.h"

#include "core/experiment/files/ExperimentFile.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

#include <utility>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

constexpr int formatVersion = 1;
constexpr std::chrono::milliseconds copyInterval{750};

QString recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery";
}

std::shared_ptr<QLockFile> lockFor(const QString &file)
{
    auto lock = std::make_shared<QLockFile>(file + ".lock");
    lock->setStaleLockTime(0); // Only the end of its owner frees it.
    return lock;
}

/// A place for the experiment's text from which its relative paths stay as they are.
std::string anchorIn(const std::string &dataFolder)
{
    return QDir(QString::fromStdString(dataFolder)).absoluteFilePath("unsaved.warp.toml").toStdString();
}

QByteArray encode(const Experiment &experiment, const DocumentLocation &location)
{
    const auto text = QString::fromStdString;
    QJsonObject digests;
    for (const auto &[path, digest] : location.digests.asKeyValueRange()) {
        digests[path] = QString(digest);
    }
    return QJsonDocument(
               QJsonObject{
                   {"format", formatVersion},
                   {"source", text(experiment.source.text)},
                   {"source_path", text(experiment.source.path)},
                   {"experiment", text(experimentText(experiment, anchorIn(experiment.dataFolder)))},
                   {"experiment_path", text(location.experimentPath)},
                   {"data_folder", text(experiment.dataFolder)},
                   {"on_disk", location.isOnDisk},
                   {"digests", digests},
               })
        .toJson();
}

/// Where a copy does not say what a file held, that is what it holds now, unless it was written since.
Digests digestsOf(const RecoveredWork &work, const QJsonObject &recorded)
{
    Digests digests = digestsOnDisk(filesOf(work.experiment.source.path, work.location));
    for (auto [path, digest] : digests.asKeyValueRange()) {
        if (recorded.contains(path) || QFileInfo(path).lastModified() > work.time) {
            digest = recorded[path].toString().toLatin1();
        }
    }
    return digests;
}

/// Empty if the file is of a later format, which is left for the release that wrote it.
std::optional<RecoveredWork> decode(const QByteArray &bytes, const QDateTime &time)
{
    const QJsonObject object = QJsonDocument::fromJson(bytes).object();
    if (object["format"] != formatVersion) {
        return std::nullopt;
    }
    const auto text = [&](const char *key) { return object[key].toString().toStdString(); };
    RecoveredWork work{.time = time};
    work.experiment =
        experiment::parseExperiment(text("experiment"), anchorIn(text("data_folder"))).value_or(Experiment());
    work.experiment.source = {text("source_path"), text("source")};
    work.experiment.dataFolder = text("data_folder");
    work.location = {object["on_disk"].toBool(), text("experiment_path")};
    if (work.location.isOnDisk) {
        work.location.digests = digestsOf(work, object["digests"].toObject());
    }
    return work;
}

std::optional<RecoveredWork> latestLostWork()
{
    for (const QFileInfo &entry : QDir(recoveryFolder()).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        const std::shared_ptr<QLockFile> claim = lockFor(entry.filePath());
        QFile file(entry.filePath());
        // On a full disk there is no lock to be had, and the work is still worth offering.
        const bool isOwned = !claim->tryLock() && claim->error() == QLockFile::LockFailedError;
        if (isOwned || !file.open(QIODevice::ReadOnly)) {
            continue;
        }
        if (std::optional<RecoveredWork> work = decode(file.readAll(), entry.lastModified())) {
            work->file = entry.filePath();
            work->claim = claim;
            return work;
        }
    }
    return std::nullopt;
}

} // namespace

Recovery::Recovery(Document &document, Storage &storage)
    : m_document(document)
    , m_storage(storage)
    , m_file(recoveryFolder() + '/' + QUuid::createUuid().toString(QUuid::WithoutBraces) + ".json")
    , m_lock(lockFor(m_file))
{
    m_disk.setMaxThreadCount(1);
    m_due.setSingleShot(true);
    connect(&m_due, &QTimer::timeout, this, &Recovery::updateCopy);
    const auto schedule = [this] {
        if (!m_due.isActive()) {
            m_due.start(copyInterval);
        }
    };
    connect(&document, &Document::changed, this, schedule);
    connect(&storage, &Storage::saved, this, &Recovery::updateCopy);
}

Recovery::~Recovery()
{
    m_disk.waitForDone();
    QFile::remove(m_file);
}

void Recovery::lookForLostWork()
{
    m_looking.run([](const Progress &) { return latestLostWork(); },
                  [this](const std::optional<RecoveredWork> &work) {
                      if (work) {
                          emit found(*work);
                      }
                  });
}

void Recovery::recover(const RecoveredWork &work)
{
    // Its file becomes this window's copy, so the work is never without one.
    discard({.file = std::exchange(m_file, work.file), .claim = std::exchange(m_lock, work.claim)});
    m_storage.adopt(work.experiment, work.location, true);
}

void Recovery::discard(const RecoveredWork &work)
{
    m_disk.start([file = work.file, claim = work.claim] { QFile::remove(file); });
}

void Recovery::updateCopy()
{
    if (!m_document.isModified()) {
        m_disk.start([this, path = m_file] {
            QFile::remove(path);
            m_isFailing = false;
        });
        return;
    }
    m_disk.start([this, path = m_file, lock = m_lock, experiment = m_document.experiment(),
                  location = m_storage.location()] {
        QDir().mkpath(recoveryFolder());
        if (!lock->isLocked()) {
            lock->tryLock(); // What makes this fail makes the writing fail too, which names the cause.
        }
        const Result<> copied =
            platform::writeFile(path.toStdString(), encode(experiment, location).toStdString());
        if (!std::exchange(m_isFailing, !copied) && !copied) {
            emit failed(copied.error());
        }
    });
}

} // namespace warpglass::ui
