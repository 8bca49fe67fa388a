#include "core/client/remote/Remotes.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/platform/FileWriter.h"
#include "core/platform/FolderLock.h"
#include "core/platform/Host.h"
#include "core/platform/Shell.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

#include <algorithm>

namespace warpglass::client {
namespace {

namespace fs = std::filesystem;

constexpr int formatVersion = 1;
constexpr qint64 maxFileBytes = 1 << 20;

tl::unexpected<Error> failOn(const fs::path &path, const QString &reason)
{
    return fail(ErrorCode::BadFile,
                fmt::format("{} cannot be used: {}.", path.string(), reason.toStdString()),
                "Mend or remove that file.");
}

Remote remoteFrom(const QJsonValue &entry)
{
    return {entry["name"].toString().toStdString(), entry["command"].toString().toStdString(),
            entry["worker"].toString().toStdString(),
            std::clamp(entry["idle_seconds"].toInt(Remote().idleSeconds), 0, Remote::mostIdleSeconds)};
}

/// The whole file, so that keys of a later release survive a change.
Result<QJsonObject> read(const fs::path &path)
{
    QFile file(path);
    if (!file.exists()) {
        return QJsonObject{{"format", formatVersion}};
    }
    if (!file.open(QIODevice::ReadOnly) || file.size() > maxFileBytes) {
        return failOn(path, file.isOpen() ? "it is larger than 1 MiB" : file.errorString());
    }
    QJsonParseError problem;
    QJsonObject content = QJsonDocument::fromJson(file.readAll(), &problem).object();
    if (problem.error != QJsonParseError::NoError) {
        return failOn(path, QString("%1 at byte %2").arg(problem.errorString()).arg(problem.offset));
    }
    if (content.value("format") != formatVersion || !content.value("remotes").isArray()) {
        return failOn(path, "it is not a list of remotes in format 1");
    }
    for (const QJsonValueConstRef entry : content.value("remotes").toArray()) {
        if (const Remote remote = remoteFrom(entry); remote.name.empty() || remote.command.empty()) {
            return failOn(path, "a remote lacks its name or its command");
        }
    }
    return content;
}

Result<> write(const fs::path &path, QJsonObject content, const QJsonArray &entries)
{
    content["remotes"] = entries;
    return platform::writeFile(path, QJsonDocument(content).toJson().toStdString());
}

/// One past the last if there is none of that name.
qsizetype placeOf(const QJsonArray &entries, const std::string &name)
{
    qsizetype place = 0;
    while (place < entries.size() && remoteFrom(entries[place]).name != name) {
        ++place;
    }
    return place;
}

} // namespace

Result<ClientOptions> Remote::clientOptions() const
{
    auto words = platform::splitCommand(command);
    WARPGLASS_TRY(words);
    ClientOptions options{.via = std::move(*words)};
    if (!worker.empty()) {
        options.remoteWorker = worker;
    }
    options.idleLimit = idleSeconds > 0 ? std::optional(std::chrono::seconds(idleSeconds)) : std::nullopt;
    return options;
}

Remotes::Remotes()
    : m_file(platform::userSettingsFolder() / "remotes.json")
{}

Result<std::vector<Remote>> Remotes::all() const
{
    const Result<QJsonObject> content = read(m_file);
    WARPGLASS_TRY(content);
    return mapped(content->value("remotes").toArray(), remoteFrom);
}

Result<Remote> Remotes::find(const std::string &name) const
{
    const auto remotes = all();
    WARPGLASS_TRY(remotes);
    if (const Remote *remote = findBy(*remotes, name, &Remote::name)) {
        return *remote;
    }
    const std::vector<std::string> names = mapped(*remotes, &Remote::name);
    return fail(ErrorCode::BadArgument, fmt::format("There is no remote called {}.", quotedText(name)),
                names.empty() ? "`warpglass remote add NAME --via COMMAND` saves one."
                              : fmt::format("The remotes are: {}.", fmt::join(names, ", ")));
}

Result<> Remotes::save(const Remote &remote, const std::string &formerName) const
{
    if (QString::fromStdString(remote.name).trimmed().isEmpty()) {
        return fail(ErrorCode::BadArgument, "A remote needs a name.");
    }
    WARPGLASS_TRY(remote.clientOptions());
    const platform::FolderLock lock(m_file.parent_path());
    const Result<QJsonObject> content = read(m_file);
    WARPGLASS_TRY(content);
    QJsonArray entries = content->value("remotes").toArray();
    const qsizetype namesake = placeOf(entries, remote.name);
    const qsizetype place = formerName.empty() ? namesake : placeOf(entries, formerName);
    if (namesake != place && namesake < entries.size()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is a remote called {} already.", quotedText(remote.name)));
    }
    if (place == entries.size()) {
        entries.append(QJsonObject());
    }
    QJsonObject entry = entries[place].toObject();
    entry["name"] = QString::fromStdString(remote.name);
    entry["command"] = QString::fromStdString(remote.command);
    entry["worker"] = QString::fromStdString(remote.worker);
    entry["idle_seconds"] = remote.idleSeconds;
    entries[place] = entry;
    return write(m_file, *content, entries);
}

Result<> Remotes::remove(const std::string &name) const
{
    const platform::FolderLock lock(m_file.parent_path());
    WARPGLASS_TRY(find(name));
    const Result<QJsonObject> content = read(m_file);
    WARPGLASS_TRY(content);
    QJsonArray entries = content->value("remotes").toArray();
    entries.removeAt(placeOf(entries, name));
    return write(m_file, *content, entries);
}

} // namespace warpglass::client
