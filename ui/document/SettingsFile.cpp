#include "ui/document/SettingsFile.h"

#include "core/platform/FileWriter.h"
#include "core/platform/FolderLock.h"

#include <QFileInfo>
#include <QSettings>

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::ui {
namespace {

// These spell keys and values as QSettings reads them.

bool isPlain(QChar letter)
{
    constexpr char16_t lastOfAscii = 0x7f;
    return (letter.unicode() <= lastOfAscii && letter.isLetterOrNumber())
           || QStringView(u"-_.").contains(letter);
}

QString escapedKey(const QString &key)
{
    QString escaped;
    for (const QChar letter : key) {
        if (letter == '/') {
            escaped += '\\';
        } else {
            escaped += isPlain(letter) ? QString(letter) : QString::asprintf("%%U%04X", letter.unicode());
        }
    }
    return escaped;
}

QString quoted(QString text)
{
    if (std::ranges::all_of(text, isPlain)) {
        return text;
    }
    text.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)").replace('\r', R"(\r)");
    return (text.startsWith('@') ? "\"@" : "\"") + text + '"';
}

QString valueText(const QVariant &value)
{
    if (value.typeId() == QMetaType::QByteArray) {
        QString escapes;
        for (const char byte : value.toByteArray()) {
            escapes += QString::asprintf(R"(\x%x)", static_cast<unsigned char>(byte));
        }
        return "@ByteArray(" + escapes + ')';
    }
    const bool isList = value.typeId() == QMetaType::QStringList || !value.isValid();
    QStringList items = isList ? value.toStringList() : QStringList(value.toString());
    std::ranges::transform(items, items.begin(), quoted);
    return items.isEmpty() ? "@Invalid()" : items.join(", ");
}

/// The section that a key's first part names. "General" holds the keys that have only one part.
QString sectionOf(const QString &key)
{
    if (!key.contains('/')) {
        return "General";
    }
    const QString group = escapedKey(key.section('/', 0, 0));
    return group.compare("General", Qt::CaseInsensitive) == 0 ? '%' + group : group;
}

std::string iniText(const QVariantMap &values)
{
    QMap<QString, QString> sections;
    for (const auto &[key, value] : values.asKeyValueRange()) {
        sections[sectionOf(key)] += escapedKey(key.mid(key.indexOf('/') + 1)) + '=' + valueText(value) + '\n';
    }
    QStringList texts;
    for (const auto &[name, lines] : sections.asKeyValueRange()) {
        texts += '[' + name + "]\n" + lines;
    }
    return texts.join('\n').toStdString();
}

} // namespace

SettingsFile::SettingsFile(QString path, int format)
    : m_path(std::move(path))
    , m_format(format)
{
    read(); // The first change reports a failure.
}

QVariant SettingsFile::value(const QString &key, const QVariant &otherwise) const
{
    return m_values.value(key, otherwise);
}

void SettingsFile::setValue(const QString &key, const QVariant &value)
{
    changeValue(key, [&value](const QVariant &) { return value; });
}

void SettingsFile::changeValue(const QString &key, const std::function<QVariant(const QVariant &)> &change)
{
    const Result<> stored = [&] {
        const platform::FolderLock lock(QFileInfo(m_path).path().toStdString());
        const Result<> isRead = read();
        m_values["format"] = value("format", m_format);
        m_values[key] = change(value(key));
        return isRead.and_then(
            [this] { return platform::writeFile(m_path.toStdString(), iniText(m_values)); });
    }();
    if (!stored) {
        emit failed(stored.error());
    }
}

Result<> SettingsFile::read()
{
    const QSettings settings(m_path, QSettings::IniFormat);
    if (settings.status() == QSettings::AccessError) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} cannot be read, so it was left as it is.", m_path.toStdString()));
    }
    QVariantMap values;
    for (const QString &key : settings.allKeys()) {
        values[key] = settings.value(key);
    }
    // While nobody else has written, this window knows better: QSettings may answer from its cache.
    if (values != m_lastRead) {
        m_lastRead = values;
        m_values = values;
    }
    return {};
}

} // namespace warpglass::ui
