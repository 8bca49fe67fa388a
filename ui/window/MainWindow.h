#pragma once

#include "ui/window/FileTabs.h"

namespace warpglass::ui {

class GradingDialog;
class ManualWindow;
struct OpenedSubmission;

/// A window: its tabs, and the commands that are about no one source.
class MainWindow : public QWidget
{
    Q_OBJECT

public:
    /// Restores `earlier`, and opens whatever FileTabs::open() takes. With neither it opens the first
    /// example.
    MainWindow(Backend &backend, Settings &settings, const Theme &theme, const QString &path = {},
               const Settings::OpenFiles &earlier = {});
    ~MainWindow() override;

    /// Those of the source on show.
    SourcePage &page() const { return m_tabs->page(); }
    Workspace &workspace() const { return page().workspace(); }

signals:
    /// Without a path it is for the first example.
    void newWindowRequested(const QString &path);
    void quitRequested();

    /// Its work is saved or given up.
    void closed();

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void createFileMenu();
    void addOpenActions(QMenu *menu);
    void createViewActions();
    QMenu *createAppearanceMenu();
    void createHelpActions();
    void updateTitle();
    int zoom() const;
    void setZoom(int steps);
    void setPresenting(bool isOn);
    void showManual(const QString &place);
    void showGrading();
    void openSubmission(const OpenedSubmission &submission);

    const Theme &m_theme;
    Settings &m_settings;
    SharedCommands m_shared;
    std::unique_ptr<FileTabs> m_tabs;
    ManualWindow *m_manual = nullptr;
    GradingDialog *m_grading = nullptr;
    QAction *m_present = nullptr;
    QByteArray m_geometryBeforePresenting;
    int m_presentedZoom = 0; ///< It is not stored.
    bool m_mayClose = false;
};

} // namespace warpglass::ui
