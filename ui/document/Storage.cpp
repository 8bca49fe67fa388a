#include "ui/document/Storage.h"

#include "ui/document/ExperimentBuilder.h"

#include <QFileInfo>

#include <utility>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

/// An editor that saves by renaming leaves no file for a moment.
constexpr std::chrono::milliseconds settlingTime{200};

struct SaveOutcome
{
    Result<DocumentLocation> location;
    std::optional<Digests> conflict; ///< The files on disk, if it failed because they have changed.
};

SaveOutcome saveInPlace(const Experiment &experiment, const DocumentLocation &location)
{
    SaveOutcome outcome{saveDocument(experiment, location)};
    if (!outcome.location) {
        if (Digests onDisk = digestsOnDisk(location.digests.keys()); onDisk != location.digests) {
            outcome.conflict = std::move(onDisk);
        }
    }
    return outcome;
}

/// The loaded experiment, with the user's own part for each file that is still as `location` knew it.
Experiment withEdits(const LoadedDocument &loaded, const Experiment &edited, const DocumentLocation &location)
{
    const auto isUnchanged = [&](const QString &path) {
        return loaded.location.digests.value(path) == location.digests.value(path);
    };
    const QStringList files = filesOf(edited.source.path, location);
    Experiment merged = isUnchanged(files.back()) ? edited : loaded.experiment;
    merged.source = isUnchanged(files.front()) ? edited.source : loaded.experiment.source;
    merged.unsavedHeaders.clear();
    return merged;
}

} // namespace

Storage::Storage(Document &document, const ExperimentBuilder *builder)
    : m_document(document)
    , m_builder(builder)
{
    m_settling.setSingleShot(true);
    m_settling.setInterval(settlingTime);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&m_settling, &QTimer::timeout, this, &Storage::lookForChanges);
}

QString Storage::path() const
{
    const std::string &experimentPath = m_location.experimentPath;
    return QString::fromStdString(experimentPath.empty() ? m_document.experiment().source.path
                                                         : experimentPath);
}

void Storage::open(const QString &path)
{
    load(path,
         [this](LoadedDocument loaded) { adopt(std::move(loaded.experiment), loaded.location, false); });
}

void Storage::adopt(Experiment experiment, DocumentLocation location, bool isModified)
{
    m_opening.abandon();
    ++m_generation;
    setLocation(std::move(location));
    m_document.replace(std::move(experiment));
    if (isModified) {
        m_document.history().resetClean();
    }
    emit opened();
}

void Storage::save(const std::function<void()> &then)
{
    write({}, then);
}

void Storage::saveAs(const QString &sourcePath, const std::function<void()> &then)
{
    write(sourcePath.toStdString(), then);
}

void Storage::reload()
{
    const std::string &sourcePath = m_document.experiment().source.path;
    load(QFileInfo::exists(path()) ? path() : QString::fromStdString(sourcePath),
         [this](const LoadedDocument &loaded) {
             Experiment merged = m_document.isModified()
                                     ? withEdits(loaded, m_document.experiment(), m_location)
                                     : loaded.experiment;
             const bool isModified = merged != loaded.experiment;
             adopt(std::move(merged), loaded.location, isModified);
         });
}

void Storage::keepMine()
{
    m_location.digests = m_onDisk;
    m_document.history().resetClean();
    if (std::exchange(m_isSaveWaiting, false)) {
        save();
    }
}

void Storage::load(const QString &path, const std::function<void(LoadedDocument)> &take)
{
    m_opening.run(
        [path](const Progress &) { return loadDocument(QFileInfo(path).absoluteFilePath().toStdString()); },
        [this, take](Result<LoadedDocument> loaded) {
            if (!loaded) {
                emit failed(loaded.error());
                return;
            }
            const std::optional<Error> complaint = loaded->complaint;
            take(std::move(*loaded));
            if (complaint) {
                emit failed(*complaint);
            }
        });
}

void Storage::write(const std::string &newPath, const std::function<void()> &then)
{
    if (m_saving.isBusy()) {
        QTimer::singleShot(settlingTime, this, [=, this, generation = m_generation] {
            if (generation == m_generation) {
                write(newPath, then);
            }
        });
        return;
    }
    Experiment experiment = m_document.experiment();
    if (isMoreThanASource(experiment) && m_builder != nullptr && m_builder->reliesOnDefaults()) {
        experiment.usesDefaults = true; // So that the command line fills the gaps alike.
    }
    const std::string sourcePath = newPath.empty() ? experiment.source.path : newPath;
    m_checking.abandon();
    m_saving.run(
        [experiment, newPath, location = m_location](const Progress &) {
            return newPath.empty() ? saveInPlace(experiment, location)
                                   : SaveOutcome{saveDocumentAs(experiment, location, newPath)};
        },
        [=, this, generation = m_generation, revision = m_document.revision()](const SaveOutcome &outcome) {
            const bool isStillOpen = generation == m_generation;
            if (outcome.conflict && isStillOpen) {
                m_isSaveWaiting = true;
                reportChanges(*outcome.conflict);
            } else if (!outcome.location) {
                emit failed(outcome.location.error());
            } else if (isStillOpen) {
                setLocation(*outcome.location);
                finishSave(sourcePath, revision == m_document.revision(), then);
            }
        });
}

void Storage::finishSave(const std::string &sourcePath, bool isUpToDate, const std::function<void()> &then)
{
    m_document.setSourcePath(sourcePath);
    if (isUpToDate) {
        m_document.history().setClean();
    } else {
        m_document.history().resetClean();
    }
    emit saved();
    if (then && isUpToDate) {
        then();
    }
}

void Storage::setLocation(DocumentLocation location)
{
    m_checking.abandon();
    m_location = std::move(location);
    m_onDisk = m_location.digests;
    m_isSaveWaiting = false;
    watch();
    m_settling.start(); // For a change that came before the watching began.
}

/// A file that is replaced is watched no longer, so this has to follow each change.
void Storage::watch()
{
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty()) {
        m_watcher.removePaths(watched);
    }
    for (const QString &path : m_location.digests.keys()) {
        m_watcher.addPaths({path, QFileInfo(path).path()});
    }
}

void Storage::lookForChanges()
{
    if (m_saving.isBusy()) {
        m_settling.start();
        return;
    }
    watch();
    m_checking.run([paths = m_location.digests.keys()](const Progress &) { return digestsOnDisk(paths); },
                   [this](const Digests &onDisk) {
                       if (onDisk != m_onDisk) {
                           reportChanges(onDisk);
                       }
                   });
}

void Storage::reportChanges(const Digests &onDisk)
{
    m_onDisk = onDisk;
    QStringList paths = onDisk.keys();
    paths.removeIf([&](const QString &path) { return onDisk[path] == m_location.digests.value(path); });
    m_isSaveWaiting = m_isSaveWaiting && !paths.isEmpty();
    emit changedOnDisk(paths);
}

} // namespace warpglass::ui
