#pragma once

#include "core/base/Error.h"

#include <QObject>
#include <QVariantMap>

namespace warpglass::ui {

/// An .ini file of numbers, truth values, texts, lists of texts and bytes, which several windows may share.
///
/// QSettings reads it but never writes it, since it can leave the file empty on a full disk.
class SettingsFile : public QObject
{
    Q_OBJECT

public:
    /// `format` is stored under that key, unless the file has one.
    SettingsFile(QString path, int format);

    QVariant value(const QString &key, const QVariant &otherwise = {}) const;

    /// Stores it at once, and leaves the other keys as they are on disk. A value that cannot be stored holds
    /// for this window, and goes with the next one that can.
    void setValue(const QString &key, const QVariant &value);

    /// The same for a value that follows from the one on disk.
    void changeValue(const QString &key, const std::function<QVariant(const QVariant &)> &change);

signals:
    void failed(const warpglass::Error &error);

private:
    Result<> read();

    QString m_path;
    int m_format;
    QVariantMap m_lastRead;
    QVariantMap m_values;
};

} // namespace warpglass::ui
