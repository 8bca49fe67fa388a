#include "tests/support/FullDisk.h"

#include <QDirIterator>

namespace warpglass::test {
namespace {

constexpr qint64 diskBytes = 1 << 20;
constexpr const char *ballast = "ballast";

} // namespace

FullDisk::FullDisk()
{
    const QString script =
        QString(R"(mount -t tmpfs -o size=%1 tmpfs "$0" && echo mounted && exec cat)").arg(diskBytes);
    m_holder.start("unshare", {"--map-root-user", "--mount", "sh", "-c", script, m_mountPoint.path()});
    if (m_holder.waitForReadyRead()) {
        m_root = QString("/proc/%1/root").arg(m_holder.processId()) + m_mountPoint.path();
    }
}

FullDisk::~FullDisk()
{
    m_holder.closeWriteChannel();
    m_holder.waitForFinished();
}

QString FullDisk::write(const QString &name, const QByteArray &bytes) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    if (QFile file(path(name));
        !file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(bytes) != bytes.size()) {
        qFatal("Could not write %s", qPrintable(name));
    }
    return path(name);
}

QByteArray FullDisk::read(const QString &name) const
{
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QMap<QString, QByteArray> FullDisk::contents() const
{
    QMap<QString, QByteArray> files;
    for (QDirIterator entries(m_root, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         entries.hasNext();) {
        const QString name = QDir(m_root).relativeFilePath(entries.next());
        files[name] = read(name);
    }
    files.remove(ballast);
    return files;
}

void FullDisk::fill(qint64 spareBytes) const
{
    QFile file(path(ballast));
    if (!file.open(QIODevice::Append | QIODevice::Unbuffered)
        || file.write(QByteArray(diskBytes + 1, 'x')) > diskBytes || !file.resize(file.size() - spareBytes)) {
        qFatal("Could not fill the disk");
    }
}

void FullDisk::makeRoom() const
{
    QFile::remove(path(ballast));
}

} // namespace warpglass::test
