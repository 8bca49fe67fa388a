#pragma once

#include "ui/backend/Task.h"
#include "ui/document/Document.h"
#include "ui/document/DocumentFiles.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace warpglass::ui {

class ExperimentBuilder;

/// Reads and writes the document's files in the background, and notices when something else changes them.
///
/// What another program wrote is never replaced unasked: no save goes through from then until the user has
/// chosen between reload() and keepMine().
class Storage : public QObject
{
    Q_OBJECT

public:
    /// A header has no builder.
    Storage(Document &document, const ExperimentBuilder *builder);

    const DocumentLocation &location() const { return m_location; }

    /// The file that opens this document again.
    QString path() const;

    /// A source brings along the experiment beside it. A path in Qt's resources opens as a copy.
    void open(const QString &path);

    /// Takes work that has not been saved. `isModified` says whether losing it would matter.
    void adopt(experiment::Experiment experiment, DocumentLocation location, bool isModified);

    /// Writes the source, and the experiment if there is anything to it. Calls `then` if all went well.
    void save(const std::function<void()> &then = {});

    /// The user must have agreed to lose the source of that name, and the experiment beside it.
    void saveAs(const QString &sourcePath, const std::function<void()> &then = {});

    /// Whether a save has been refused since the files changed on disk.
    bool isSaveWaiting() const { return m_isSaveWaiting; }

    /// Takes the files that have changed on disk. Unsaved edits to the other one stay.
    void reload();

    /// Lets saves replace the files as changedOnDisk() last found them, and makes the one that is waiting.
    void keepMine();

signals:
    void opened();
    void saved();
    void failed(const warpglass::Error &error);

    /// Comes again with each save that is refused, and with no paths if the files are back as they were.
    void changedOnDisk(const QStringList &paths);

private:
    void load(const QString &path, const std::function<void(LoadedDocument)> &take);

    /// An empty `newPath` saves in place.
    void write(const std::string &newPath, const std::function<void()> &then);
    void finishSave(const std::string &sourcePath, bool isUpToDate, const std::function<void()> &then);
    void setLocation(DocumentLocation location);
    void watch();
    void lookForChanges();
    void reportChanges(const Digests &onDisk);

    Document &m_document;
    const ExperimentBuilder *m_builder;
    DocumentLocation m_location;
    Digests m_onDisk; ///< As they were last seen.
    bool m_isSaveWaiting = false;
    std::uint64_t m_generation = 0; ///< Counts the documents that have been open.
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    Task m_opening;
    Task m_saving;
    Task m_checking;
};

} // namespace warpglass::ui
