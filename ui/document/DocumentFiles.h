#pragma once

#include "core/experiment/Experiment.h"

#include <QMap>

/// A document's source and experiment file on the disk. All of this may take time.
namespace warpglass::ui {

/// A hash of each file's text, by path. That of a missing file is empty.
using Digests = QMap<QString, QByteArray>;

/// Where a document is kept. The source's own path is in its experiment.
struct DocumentLocation
{
    bool isOnDisk = false;      ///< An example or a new file has yet to be given a place.
    std::string experimentPath; ///< Empty while there is only a source.

    /// What a save may replace: the files as they were read or last written, or as the user has let them go.
    /// It has the experiment file even while there is none.
    Digests digests;
};

struct LoadedDocument
{
    experiment::Experiment experiment;
    DocumentLocation location;
    std::optional<Error> complaint; ///< Why the experiment beside a source was passed over.
};

/// Where the pixels of imported images wait until their document is saved.
QString importedImagesFolder();

/// By its extension.
bool isHeaderPath(const QString &path);

/// Whether it has anything for an experiment file.
bool isMoreThanASource(const experiment::Experiment &experiment);

/// The source, and the experiment file that a save would write.
QStringList filesOf(const std::string &sourcePath, const DocumentLocation &location);

Digests digestsOnDisk(const QStringList &paths);

/// A source brings along the experiment beside it. A path in Qt's resources is not on disk.
Result<LoadedDocument> loadDocument(const std::string &path);

/// Writes the source, and the experiment if there is anything to it: both or neither. Fails if the files are
/// no longer those of `location`.
Result<DocumentLocation> saveDocument(const experiment::Experiment &experiment,
                                      const DocumentLocation &location);

/// The same in a new place, where it replaces what it finds. Encodings and comments come along.
Result<DocumentLocation> saveDocumentAs(const experiment::Experiment &experiment,
                                        const DocumentLocation &location, const std::string &sourcePath);

} // namespace warpglass::ui
