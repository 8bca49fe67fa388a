#pragma once

#include "tests/support/Suite.h"
#include "ui/backend/Backend.h"
#include "ui/widgets/DataGrid.h"
#include "ui/window/MainWindow.h"

#include <QtWidgets>

namespace warpglass::test {

/// The one that all tests of a program use.
const ui::Theme &sharedTheme();

/// Waits, with the event loop running, for longer than any step should take on a busy machine.
bool eventually(const std::function<bool()> &condition);

/// Points the user's settings and data at a temporary folder, which is also a place for a test's files.
class Sandbox
{
public:
    Sandbox();

    QString path(const QString &name) const { return QDir(m_folder.path()).filePath(name); }
    QString write(const QString &name, const QByteArray &bytes) const;
    QByteArray read(const QString &name) const;

private:
    QTemporaryDir m_folder;
};

/// The real window with real workers, worked by keys and clicks as a user would. Controls are found by the
/// names that a screen reader says. Each step waits until the window has caught up with it.
class WindowRig
{
public:
    /// Opens the file, or the first example, on deviceUnderTest() if there is such a device.
    explicit WindowRig(const QString &path = {});

    /// Works a window that something else owns, and that must not be used once it has closed.
    explicit WindowRig(ui::MainWindow &window);
    ~WindowRig();

    ui::Workspace &workspace() const { return m_window.workspace(); }
    const experiment::Experiment &experiment() const { return workspace().document.experiment(); }
    ui::MainWindow &window() { return m_window; }

    /// A control that is on show. Throws if there is none, which fails the test.
    template <class Widget>
    Widget &find(const QString &name)
    {
        return *static_cast<Widget *>(findShown(Widget::staticMetaObject, name));
    }

    /// By its text, without any mnemonic. It is of the page on show, or of the window.
    QAction &action(const QString &text);

    void settle();
    void trigger(const QString &actionText);
    void press(const QKeySequence &keys);
    void click(const QString &buttonText);
    void choose(const QString &comboName, const QString &item);
    void turnTo(const QString &tabsName, const QString &tab);

    /// Picks the item that begins with `item` from the menu of an argument.
    void pickFill(const QString &argument, const QString &item);

    /// Replaces what a field holds.
    void type(const QString &field, const QString &text);

    /// Begins a new experiment.
    void startWith(const QString &source);
    void run();

    /// Waits for a run that something other than run() began.
    void finishRun();
    void drop(const QString &path);
    void answerFileDialog(const QString &path);

    void clickCell(const QString &grid, ui::GridPosition position);
    void typeCell(ui::GridPosition position, const QString &text);

    QString verdict();
    ui::Tone verdictTone();

    /// What the window says above the editor.
    QString notice();

    /// All text on show in labels, a line for each.
    QString labels();

    /// A grid's column from the top down, as it is shown: "1 2 3".
    QString column(const QString &grid, const QString &title);
    ui::CellMark markAt(const QString &grid, ui::GridPosition position);

private:
    struct OwnWindow;

    void waitUntilReady();
    QWidget *findShown(const QMetaObject &kind, const QString &name);

    std::unique_ptr<OwnWindow> m_own;
    ui::MainWindow &m_window;
};

} // namespace warpglass::test

/// Fails the test, showing the text, unless one QString contains another.
#define VERIFY_SAYS(text, part) VERIFY_CONTAINS((text).toStdString(), part)
