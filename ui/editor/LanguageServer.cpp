#include "ui/editor/LanguageServer.h"

#include <QJsonArray>
#include <QUrl>

namespace warpglass::ui {

LanguageServer::LanguageServer()
{
    m_pool.setMaxThreadCount(1);
}

void LanguageServer::findDefinition(CodePlace place,
                                    const std::function<void(const Result<Definition> &)> &answer)
{
    const auto read = [this](const QJsonValue &result) {
        const std::string path = QUrl(result[0]["uri"].toString()).toLocalFile().toStdString();
        const QJsonValue start = result[0]["range"]["start"];
        return Definition{m_connection.isPrelude(path) ? "" : path, start["line"].toInt() + 1,
                          start["character"].toInt() + 1};
    };
    m_asking.run(
        [this, read, place = std::move(place)](const Progress &progress) {
            return m_connection.ask("textDocument/definition", place, progress.stop).map(read);
        },
        answer);
}

void LanguageServer::describe(CodePlace place, const std::function<void(const QString &)> &answer)
{
    m_asking.run(
        [this, place = std::move(place)](const Progress &progress) {
            const QJsonValue result =
                m_connection.ask("textDocument/hover", place, progress.stop).value_or(QJsonValue());
            return result["contents"]["value"].toString().split('\n', Qt::SkipEmptyParts).join('\n');
        },
        answer);
}

void LanguageServer::complete(CodePlace place, const std::function<void(const QStringList &)> &answer)
{
    m_asking.run(
        [this, place = std::move(place)](const Progress &progress) {
            const QJsonValue result =
                m_connection.ask("textDocument/completion", place, progress.stop).value_or(QJsonValue());
            QStringList names;
            for (const QJsonValue item : result["items"].toArray()) {
                names.append(item["filterText"].toString());
            }
            return names;
        },
        answer);
}

} // namespace warpglass::ui
