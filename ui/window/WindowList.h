#pragma once

#include "ui/window/MainWindow.h"

#include <list>

namespace warpglass::ui {

/// Owns the application's windows, each with a document of its own, and frees each once it has closed.
class WindowList : public QObject
{
    Q_OBJECT

public:
    WindowList(Backend &backend, const Theme &theme);

    /// Shows a new window on a source or an experiment, or without a path on the first example.
    MainWindow &open(const QString &path = {});

private:
    struct DocumentWindow
    {
        DocumentWindow(WindowList &list, const QString &path);

        Workspace workspace;
        MainWindow window;
    };

    MainWindow &create(const QString &path);
    void openBeside(const MainWindow &other, const QString &path);

    Backend &m_backend;
    const Theme &m_theme;
    Settings m_settings;
    std::list<DocumentWindow> m_windows;
};

} // namespace warpglass::ui
