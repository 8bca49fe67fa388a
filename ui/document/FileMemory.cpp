#include "ui/document/FileMemory.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QStandardPaths>

namespace warpglass::ui {

void FileMemory::setPath(const QString &path)
{
    constexpr int fileVersion = 1;
    m_store.reset();
    if (!path.isEmpty()) {
        const QString name =
            QCryptographicHash::hash(QFileInfo(path).canonicalFilePath().toUtf8(), QCryptographicHash::Sha1)
                .toHex();
        const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
        m_store = std::make_unique<SettingsFile>(folder + "/files/" + name + ".ini", fileVersion);
    }
}

QStringList FileMemory::value(const QString &key) const
{
    return m_store ? m_store->value(key).toStringList() : QStringList();
}

void FileMemory::setValue(const QString &key, const QStringList &value)
{
    if (m_store && value != this->value(key)) {
        m_store->setValue(key, value);
    }
}

} // namespace warpglass::ui
