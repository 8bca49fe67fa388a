#include "ui/window/WindowList.h"

namespace warpglass::ui {

WindowList::WindowList(Backend &backend, const Theme &theme)
    : m_backend(backend)
    , m_theme(theme)
{}

MainWindow &WindowList::open(const QString &path)
{
    MainWindow &window = create(path);
    window.show();
    return window;
}

MainWindow &WindowList::create(const QString &path)
{
    const Settings::OpenFiles earlier = m_windows.empty() ? m_settings.openFiles() : Settings::OpenFiles();
    MainWindow &window = m_windows.emplace_back(m_backend, m_settings, m_theme, path, earlier);
    connect(&window, &MainWindow::newWindowRequested, this,
            [this, &window](const QString &other) { openBeside(window, other); });
    connect(&window, &MainWindow::quitRequested, this, [this] {
        for (MainWindow &each : m_windows) {
            each.close();
        }
    });
    const auto destroy = [this, closed = &window] {
        m_windows.remove_if([closed](const MainWindow &each) { return &each == closed; });
    };
    connect(&window, &MainWindow::closed, this, destroy, Qt::QueuedConnection);
    return window;
}

/// In the very same place it would look as if the other window had lost its document.
void WindowList::openBeside(const MainWindow &other, const QString &path)
{
    constexpr QPoint offset(32, 32);
    MainWindow &window = create(path);
    window.resize(other.normalGeometry().size());
    window.move(other.pos() + offset);
    window.show();
}

} // namespace warpglass::ui
