#pragma once

#include "ui/window/MainWindow.h"

#include <list>

namespace warpglass::ui {

/// Owns the application's windows, each with tabs of its own, and frees each once it has closed.
class WindowList : public QObject
{
    Q_OBJECT

public:
    WindowList(Backend &backend, const Theme &theme);

    /// Shows a new window on a path, which may be empty. The first gets back the tabs of the last start.
    MainWindow &open(const QString &path = {});

private:
    MainWindow &create(const QString &path);
    void openBeside(const MainWindow &other, const QString &path);

    Backend &m_backend;
    const Theme &m_theme;
    Settings m_settings;
    std::list<MainWindow> m_windows;
};

} // namespace warpglass::ui
