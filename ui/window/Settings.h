#pragma once

#include "ui/document/SettingsFile.h"
#include "ui/widgets/Theme.h"
#include "ui/window/Layout.h"

namespace warpglass::ui {

/// What the window remembers from one start to the next. A value that is missing or out of range reads as
/// its default, and keys that a later release wrote are left alone.
class Settings
{
public:
    Settings();

    const SettingsFile &file() const { return m_store; }

    Appearance appearance() const;
    void setAppearance(Appearance appearance);

    Layout layout() const;
    void setLayout(Layout layout);

    /// Whether runs on the simulator are checked.
    bool isChecking() const;
    void setChecking(bool isOn);

    int zoom() const;
    void setZoom(int steps);

    QByteArray geometry() const;
    void setGeometry(const QByteArray &geometry);

    /// The latest first.
    QStringList recentFiles() const;
    void addRecentFile(const QString &path);

    /// The tabs of the window that was closed last, the one that was on show, and its folder.
    struct OpenFiles
    {
        QStringList paths;
        QString current;
        QString folder;
    };
    OpenFiles openFiles() const;
    void setOpenFiles(const OpenFiles &files);

private:
    SettingsFile m_store;
};

} // namespace warpglass::ui
