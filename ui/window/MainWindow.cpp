#include "ui/window/MainWindow.h"

#include "ui/grading/GradingDialog.h"
#include "ui/manual/ManualWindow.h"
#include "ui/results/ResultsPanel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/window/Examples.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

namespace warpglass::ui {
namespace {

constexpr int presentationZoom = 5;

QString localFileOf(const QMimeData &mime)
{
    return mime.urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow(Backend &backend, Settings &settings, const Theme &theme, const QString &path,
                       const Settings::OpenFiles &earlier)
    : m_theme(theme)
    , m_settings(settings)
{
    theme.setAppearance(m_settings.appearance());
    theme.setZoom(m_settings.zoom());
    setWindowIcon(applicationIcon());
    setWindowRole("main"); // For the window manager behind `warpglass web`.
    setAcceptDrops(true);
    createFileMenu();
    createViewActions();
    createHelpActions();
    m_shared.teach = {
        addAction(tr("&Grade a Class…"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, this, &MainWindow::showGrading)};
    m_tabs = std::make_unique<FileTabs>(backend, settings, m_shared);
    flushColumn(this, {m_tabs.get()});
    // The panels give way to the screen. They never make the window grow past it.
    m_tabs->setMinimumSize(640, 400);
    connect(m_tabs.get(), &FileTabs::titleChanged, this, &MainWindow::updateTitle);
    connect(m_tabs.get(), &FileTabs::newWindowRequested, this, &MainWindow::newWindowRequested);
    if (!restoreGeometry(m_settings.geometry())) {
        resize(QSize(1366, 768).boundedTo(screen()->availableSize() - QSize(0, 24)));
    }
    m_tabs->restore(earlier);
    if (!path.isEmpty()) {
        m_tabs->open(path);
    }
    if (m_tabs->openFiles().current.isEmpty() && !path.startsWith(':')) {
        m_tabs->open(builtInExamples().value(0).path);
    }
    updateTitle();
}

MainWindow::~MainWindow() = default;

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (m_tabs->hasUnsavedWork() && !m_mayClose) {
        event->ignore();
        m_tabs->maybeSaveAll([this] {
            m_mayClose = true;
            close();
        });
        return;
    }
    m_settings.setGeometry(m_present->isChecked() ? m_geometryBeforePresenting : saveGeometry());
    m_settings.setOpenFiles(m_tabs->openFiles());
    m_present->setChecked(false);
    emit closed();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (!localFileOf(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    const QString path = localFileOf(*event->mimeData());
    if (!page().panels().results()->offerFile(path)) {
        m_tabs->open(path);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape) {
        m_present->setChecked(false);
    }
}

void MainWindow::createFileMenu()
{
    auto *menu = new QMenu(tr("&File"), this);
    m_shared.file = menu;
    menu->addAction(tr("&New"), QKeySequence::New, this, [this] { m_tabs->startNew({}); });
    menu->addAction(tr("New from &Clipboard"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, this,
                    [this] { m_tabs->startNew(QApplication::clipboard()->text()); });
    menu->addAction(tr("New &Window"), Qt::CTRL | Qt::ALT | Qt::Key_N, this,
                    [this] { emit newWindowRequested({}); });
    addOpenActions(menu);
    menu->addSeparator();
    menu->addAction(icon(Glyph::Save), tr("&Save"), QKeySequence::Save, this,
                    [this] { m_tabs->files().save(); });
    menu->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                    [this] { m_tabs->files().askToSave(); });
    menu->addAction(icon(Glyph::Export), tr("Export &Program…"), this, [this] { page().askToExport(); });
    menu->addSeparator();
    menu->addAction(tr("Next &Tab"), this, [this] { m_tabs->turnBy(1); })
        ->setShortcuts({Qt::CTRL | Qt::Key_Tab, Qt::CTRL | Qt::Key_PageDown});
    menu->addAction(tr("Pre&vious Tab"), this, [this] { m_tabs->turnBy(-1); })
        ->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, Qt::CTRL | Qt::Key_PageUp});
    // Queued, because the page may go whose menu bar this comes from.
    connect(
        menu->addAction(tr("C&lose Tab"), Qt::CTRL | Qt::Key_W), &QAction::triggered, this,
        [this] { m_tabs->closeCurrent(); }, Qt::QueuedConnection);
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::quitRequested);
}

void MainWindow::addOpenActions(QMenu *menu)
{
    const auto open = [this](const QString &path) { m_tabs->open(path); };
    menu->addAction(icon(Glyph::Open), tr("&Open…"), QKeySequence::Open, this, [this, open] {
        askWhatToOpen(
            this, tr("Open"),
            {tr("Sources, experiments and lessons (*.cu *.cuh *.h *.hpp *.warp.toml *.warplessons)"),
             tr("All files (*)")},
            open);
    });
    menu->addAction(tr("Open a &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                    [this, open] { askForFolder(this, tr("Open a Folder"), open); });
    QMenu *recent = menu->addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent, open] {
        recent->clear();
        for (const QString &path : m_settings.recentFiles()) {
            recent->addAction(withoutMnemonic(path), this, [open, path] { open(path); });
        }
        if (recent->isEmpty()) {
            recent->addAction(tr("No files yet"))->setEnabled(false);
        }
    });
    m_shared.examples = menu->addMenu(icon(Glyph::Book), tr("&Examples"));
    for (const Example &example : builtInExamples()) {
        m_shared.examples->addAction(withoutMnemonic(example.title), this,
                                     [open, example] { open(example.path); });
    }
}

void MainWindow::createViewActions()
{
    QAction *larger = addAction(tr("L&arger Text"), this, [this] { setZoom(zoom() + 1); });
    larger->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    m_present = addAction(tr("Prese&ntation"), Qt::Key_F4);
    m_present->setCheckable(true);
    connect(m_present, &QAction::toggled, this, &MainWindow::setPresenting);
    m_shared.view = {
        larger,
        addAction(tr("S&maller Text"), Qt::CTRL | Qt::Key_Minus, this, [this] { setZoom(zoom() - 1); }),
        addAction(tr("Normal Te&xt"), Qt::CTRL | Qt::Key_0, this, [this] { setZoom(0); }), m_present,
        createAppearanceMenu()->menuAction()};
}

QMenu *MainWindow::createAppearanceMenu()
{
    auto *menu = new QMenu(tr("App&earance"), this);
    auto *group = new QActionGroup(menu);
    const auto offer = [&](const QString &title, Appearance appearance) {
        QAction *action = menu->addAction(title, this, [this, appearance] {
            m_settings.setAppearance(appearance);
            m_theme.setAppearance(appearance);
        });
        group->addAction(action)->setCheckable(true);
        const auto updateTick = [this, action, appearance] {
            action->setChecked(appearance == m_settings.appearance());
        };
        updateTick();
        connect(menu, &QMenu::aboutToShow, action, updateTick); // Another window may have changed it.
    };
    offer(tr("As the &System"), Appearance::System);
    offer(tr("&Light"), Appearance::Light);
    offer(tr("&Dark"), Appearance::Dark);
    return menu;
}

void MainWindow::createHelpActions()
{
    QAction *context = addAction(tr("&Help on This"), Qt::Key_F1, this,
                                 [this] { showManual(ManualWindow::placeFor(QApplication::focusWidget())); });
    const auto showAbout = [this] {
        QMessageBox::about(
            this, tr("About Warpglass"),
            tr("Warpglass %1\n\nWrite a CUDA kernel, fill its buffers and run it, on a GPU or on "
               "the simulator.\n\nThe window is free software under the GNU GPL, version 3.")
                .arg(QApplication::applicationVersion()));
    };
    m_shared.help = {addAction(tr("&Manual"), this, [this] { showManual("window.md"); }), context,
                     addAction(tr("&About Warpglass"), this, showAbout)};
}

void MainWindow::updateTitle()
{
    const FileCommands &files = m_tabs->files();
    setWindowTitle(files.name().replace("[*]", "[*][*]") + "[*] – Warpglass");
    setWindowModified(files.document().isModified());
}

int MainWindow::zoom() const
{
    return m_present->isChecked() ? m_presentedZoom : m_settings.zoom();
}

void MainWindow::setZoom(int steps)
{
    const int bounded = std::clamp(steps, Theme::smallestZoom, Theme::largestZoom);
    if (m_present->isChecked()) {
        m_presentedZoom = bounded;
    } else {
        m_settings.setZoom(bounded);
    }
    m_theme.setZoom(bounded);
}

void MainWindow::setPresenting(bool isOn)
{
    m_tabs->setSparing(isOn);
    if (isOn) {
        m_geometryBeforePresenting = saveGeometry();
        setZoom(std::max(m_settings.zoom(), presentationZoom));
        setWindowState(windowState() | Qt::WindowFullScreen);
    } else {
        setZoom(m_settings.zoom());
        setWindowState(windowState() & ~Qt::WindowFullScreen);
    }
}

void MainWindow::showManual(const QString &place)
{
    if (m_manual == nullptr) {
        m_manual = new ManualWindow(this);
    }
    m_manual->showPlace(place);
}

void MainWindow::showGrading()
{
    if (m_grading == nullptr) {
        m_grading = new GradingDialog(this);
        m_grading->addActions(m_shared.help);
        connect(m_grading, &GradingDialog::openRequested, this, &MainWindow::openSubmission);
    }
    m_grading->show();
    m_grading->activateWindow();
}

void MainWindow::openSubmission(const OpenedSubmission &submission)
{
    activateWindow();
    m_tabs->open(submission.path, [this, submission] {
        Workspace &opened = workspace();
        opened.runs.preferProgram(submission.arguments.has_value());
        opened.program.setWords({.arguments = submission.arguments.value_or("")});
        opened.selection.pickPlace({std::max(submission.line, 1)});
        opened.runs.checkOnSimulator();
        emit opened.tasks.succeeded(tr("Ctrl+Shift+G leads back to the class."));
    });
}

} // namespace warpglass::ui
