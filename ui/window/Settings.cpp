#include "ui/window/Settings.h"

#include <QStandardPaths>

namespace warpglass::ui {
namespace {

constexpr int formatVersion = 1;
constexpr qsizetype mostRecentFiles = 10;

/// In the order of Appearance.
QStringList appearanceWords()
{
    return {"system", "light", "dark"};
}

/// In the order of Layout.
QStringList layoutWords()
{
    return {"basic", "learn", "debug", "tune"};
}

} // namespace

Settings::Settings()
    : m_store(QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation) + "/window.ini",
              formatVersion)
{}

Appearance Settings::appearance() const
{
    return static_cast<Appearance>(
        std::max<qsizetype>(appearanceWords().indexOf(m_store.value("appearance").toString()), 0));
}

void Settings::setAppearance(Appearance appearance)
{
    m_store.setValue("appearance", appearanceWords().at(static_cast<qsizetype>(appearance)));
}

Layout Settings::layout() const
{
    return static_cast<Layout>(
        std::max<qsizetype>(layoutWords().indexOf(m_store.value("layout").toString()), 0));
}

void Settings::setLayout(Layout layout)
{
    m_store.setValue("layout", layoutWords().at(static_cast<qsizetype>(layout)));
}

bool Settings::isChecking() const
{
    return m_store.value("check", true).toBool();
}

void Settings::setChecking(bool isOn)
{
    m_store.setValue("check", isOn);
}

int Settings::zoom() const
{
    return std::clamp(m_store.value("zoom").toInt(), Theme::smallestZoom, Theme::largestZoom);
}

void Settings::setZoom(int steps)
{
    m_store.setValue("zoom", steps);
}

QByteArray Settings::geometry() const
{
    return m_store.value("geometry").toByteArray();
}

void Settings::setGeometry(const QByteArray &geometry)
{
    m_store.setValue("geometry", geometry);
}

Settings::OpenFiles Settings::openFiles() const
{
    return {m_store.value("tabs").toStringList(), m_store.value("currentTab").toString(),
            m_store.value("folder").toString()};
}

void Settings::setOpenFiles(const OpenFiles &files)
{
    m_store.setValue("tabs", files.paths);
    m_store.setValue("currentTab", files.current);
    m_store.setValue("folder", files.folder);
}

QStringList Settings::recentFiles() const
{
    return m_store.value("recent").toStringList();
}

void Settings::addRecentFile(const QString &path)
{
    if (recentFiles().startsWith(path)) {
        return;
    }
    m_store.changeValue("recent", [&path](const QVariant &stored) {
        QStringList files = stored.toStringList();
        files.removeAll(path);
        files.prepend(path);
        return files.mid(0, mostRecentFiles);
    });
}

} // namespace warpglass::ui
