#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace warpglass::test {

/// A small file system of its own, which a test can really fill. It needs no privileges, only user
/// namespaces: a helper process mounts it, and it is reached through that process's view of the root.
class FullDisk
{
public:
    FullDisk();
    ~FullDisk();

    bool isMounted() const { return !m_root.isEmpty(); }
    QString path(const QString &name) const { return m_root + '/' + name; }

    QString write(const QString &name, const QByteArray &bytes) const;
    QByteArray read(const QString &name) const;

    /// Every file with its bytes, hidden ones too.
    QMap<QString, QByteArray> contents() const;

    /// Takes all room that is left but for `spareBytes`.
    void fill(qint64 spareBytes = 0) const;
    void makeRoom() const;

private:
    QTemporaryDir m_mountPoint;
    QProcess m_holder;
    QString m_root;
};

} // namespace warpglass::test

#define SKIP_UNLESS_MOUNTED(disk)                                                                            \
    if (!(disk).isMounted())                                                                                 \
    QSKIP("This user cannot mount a file system")
