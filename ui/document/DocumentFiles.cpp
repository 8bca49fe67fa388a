#include "ui/document/DocumentFiles.h"

#include "core/data/values/Fill.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/files/InputFiles.h"
#include "core/platform/FileReader.h"
#include "ui/document/Edits.h"
#include "ui/document/OpenedLaunches.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QStandardPaths>

#include <fmt/format.h>

namespace warpglass::ui {

using namespace experiment;

namespace {

bool exists(const std::string &path)
{
    return QFileInfo::exists(QString::fromStdString(path));
}

QByteArray digestOf(const std::string &text)
{
    return QCryptographicHash::hash(text, QCryptographicHash::Sha1).toHex();
}

QByteArray digestOnDisk(const std::string &path)
{
    if (!exists(path)) {
        return {};
    }
    const Result<StoredSource> stored = readSource(path, maxExperimentBytes);
    return stored ? digestOf(stored->source.text) : "unreadable";
}

Result<> checkUnchanged(const Digests &digests)
{
    if (digestsOnDisk(digests.keys()) != digests) {
        return fail(ErrorCode::BadFile, "Nothing was saved, because another program is changing the files.");
    }
    return {};
}

/// Fails if the experiment that lies beside a source under its name is not about that source.
Result<> checkBelongsTo(const std::string &sourcePath, const Experiment &beside)
{
    if (!platform::isSameFile(beside.source.path, sourcePath)) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} belongs to another source, {}.", experimentPathFor(sourcePath),
                                beside.source.path),
                    "Save this one under another name.");
    }
    return {};
}

Result<StoredExperiment> loadExperimentBeside(const std::string &sourcePath)
{
    Result<StoredExperiment> stored = loadExperiment(experimentPathFor(sourcePath));
    WARPGLASS_TRY(stored);
    WARPGLASS_TRY(checkBelongsTo(sourcePath, stored->experiment));
    return stored;
}

/// Fails if there is a file beside the source that is broken, or another source's.
Result<> checkMayReplaceBeside(const std::string &sourcePath)
{
    const std::string path = experimentPathFor(sourcePath);
    if (!exists(path)) {
        return {};
    }
    const Result<StoredSource> stored = readReplaceableExperiment(path);
    WARPGLASS_TRY(stored);
    return parseExperiment(stored->source.text, path).and_then(std::bind_front(checkBelongsTo, sourcePath));
}

TextEncoding encodingOnDisk(const std::string &path)
{
    return readSource(path).value_or(StoredSource()).encoding;
}

/// Copies a file into a folder, under another name if its own is taken by other bytes.
Result<std::string> copyInto(const std::filesystem::path &folder, const std::filesystem::path &file)
{
    const auto bytes = platform::readFile(file, maxBufferBytes);
    WARPGLASS_TRY(bytes);
    std::string copy = folder / file.filename();
    for (int number = 2; exists(copy) && platform::readFile(copy, maxBufferBytes).value_or("") != *bytes;
         ++number) {
        copy = folder / fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string());
    }
    WARPGLASS_TRY(exists(copy) ? Result<>() : platform::writeFile(copy, *bytes));
    return copy;
}

/// Images that were imported before the document had a folder join it there, so that it opens anywhere.
Result<Experiment> withImagesBeside(Experiment experiment)
{
    std::vector<ValueTexts *> lists{&experiment.buffers, &experiment.symbols};
    for (Launch &launch : experiment.launches) {
        lists.push_back(&launch.arguments);
    }
    const std::string images = importedImagesFolder().toStdString();
    for (ValueTexts *list : lists) {
        for (auto &[name, text] : *list) {
            const std::string buffer(viewedBuffer(text));
            const Result<Value> value = parseValue(buffer);
            if (!value || !buffer.starts_with('@')) {
                continue;
            }
            if (const std::string file = pathOfFile(*value, experiment.dataFolder);
                exists(file) && platform::liesWithin(file, images)) {
                const auto copy = copyInto(std::filesystem::path(experiment.source.path).parent_path(), file);
                WARPGLASS_TRY(copy);
                text = withViewedBuffer(text, fileValue(experiment, *copy, {}));
            }
        }
    }
    return experiment;
}

/// Writes those of the files that differ from the disk's, unless that has changed in the meantime.
Result<DocumentLocation> write(const std::vector<StoredSource> &files, DocumentLocation location)
{
    const Digests before = location.digests;
    std::vector<platform::PendingFile> pending;
    for (const StoredSource &file : files) {
        const QString path = QString::fromStdString(file.source.path);
        location.digests[path] = digestOf(file.source.text);
        if (location.digests[path] != before[path]) {
            pending.push_back(pendingTextFile(file));
        }
    }
    WARPGLASS_TRY(platform::writeFiles(pending, [&before] { return checkUnchanged(before); }));
    return location;
}

} // namespace

QString importedImagesFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/images";
}

bool isHeaderPath(const QString &path)
{
    return QStringList{"cuh", "h", "hh", "hpp", "hxx", "inc", "inl"}.contains(
        QFileInfo(path).suffix().toLower());
}

bool isMoreThanASource(const Experiment &experiment)
{
    return experiment
           != Experiment{.source = experiment.source,
                         .launches = {{}},
                         .dataFolder = experiment.dataFolder,
                         .unsavedHeaders = experiment.unsavedHeaders};
}

QStringList filesOf(const std::string &sourcePath, const DocumentLocation &location)
{
    const std::string &experimentPath = location.experimentPath;
    return {QString::fromStdString(sourcePath),
            QString::fromStdString(experimentPath.empty() ? experimentPathFor(sourcePath) : experimentPath)};
}

Digests digestsOnDisk(const QStringList &paths)
{
    Digests digests;
    for (const QString &path : paths) {
        digests[path] = digestOnDisk(path.toStdString());
    }
    return digests;
}

Result<LoadedDocument> loadDocument(const std::string &path)
{
    LoadedDocument loaded{.location = {.isOnDisk = !path.starts_with(':')}};
    DocumentLocation &location = loaded.location;
    Result<StoredExperiment> stored = loadExperiment(path);
    WARPGLASS_TRY(stored);
    QByteArray passedOver;
    if (isExperimentPath(path)) {
        location.experimentPath = path;
    } else if (passedOver = digestOnDisk(experimentPathFor(path)); !passedOver.isEmpty()) {
        if (Result<StoredExperiment> beside = loadExperimentBeside(path)) {
            stored = std::move(beside);
            location.experimentPath = experimentPathFor(path);
        } else if (!isHeaderPath(QString::fromStdString(path))) {
            loaded.complaint =
                Error{ErrorCode::BadFile, beside.error().cause, "The source was opened without it."};
        }
    }
    loaded.experiment = std::move(stored->experiment);
    SourceFile &source = loaded.experiment.source;
    if (location.isOnDisk) {
        const QStringList files = filesOf(source.path, location);
        location.digests[files.front()] = digestOf(source.text);
        location.digests[files.back()] =
            location.experimentPath.empty() ? passedOver : digestOf(stored->text);
    } else {
        source.path = std::filesystem::path(source.path).filename();
    }
    return loaded;
}

Result<DocumentLocation> saveDocument(const Experiment &experiment, const DocumentLocation &location)
{
    keepLaunchFolder(experiment.dataFolder);
    const std::string &sourcePath = experiment.source.path;
    DocumentLocation saved = location;
    if (saved.experimentPath.empty() && isMoreThanASource(experiment)) {
        WARPGLASS_TRY(checkMayReplaceBeside(sourcePath));
        saved.experimentPath = experimentPathFor(sourcePath);
    }
    std::vector<StoredSource> files{{experiment.source, encodingOnDisk(sourcePath)}};
    if (!saved.experimentPath.empty()) {
        const Result<StoredSource> file =
            withImagesBeside(experiment).and_then([&saved](const Experiment &whole) {
                return experimentFileFor(whole, saved.experimentPath);
            });
        WARPGLASS_TRY(file);
        files.push_back(*file);
    }
    return write(files, saved);
}

Result<DocumentLocation> saveDocumentAs(const Experiment &experiment, const DocumentLocation &location,
                                        const std::string &sourcePath)
{
    keepLaunchFolder(experiment.dataFolder);
    DocumentLocation saved{.isOnDisk = true, .digests = digestsOnDisk(filesOf(sourcePath, {}))};
    Experiment moved = experiment;
    moved.source.path = sourcePath;
    std::vector<StoredSource> files{
        {moved.source, location.isOnDisk ? encodingOnDisk(experiment.source.path) : TextEncoding()}};
    // An experiment that was left there would be opened with the new source.
    if (const std::string beside = experimentPathFor(sourcePath);
        isMoreThanASource(moved) || exists(beside)) {
        WARPGLASS_TRY(checkMayReplaceBeside(sourcePath));
        StoredSource file = readSource(location.experimentPath, maxExperimentBytes).value_or(StoredSource());
        const Result<Experiment> whole = withImagesBeside(moved);
        WARPGLASS_TRY(whole);
        file.source = {beside, experimentText(*whole, beside, file.source.text)};
        files.push_back(std::move(file));
        saved.experimentPath = beside;
    }
    return write(files, saved);
}

} // namespace warpglass::ui
