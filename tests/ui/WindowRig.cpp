#include "tests/ui/WindowRig.h"

#include "ui/results/VerdictBar.h"

namespace warpglass::test {
namespace {

void require(bool condition, const QString &complaint)
{
    if (!condition) {
        qWarning().noquote() << complaint;
        throw std::runtime_error(complaint.toStdString());
    }
}

QString spokenName(const QWidget &widget)
{
    const auto *button = qobject_cast<const QAbstractButton *>(&widget);
    return button && widget.accessibleName().isEmpty() ? button->text().remove('&') : widget.accessibleName();
}

} // namespace

const ui::Theme &sharedTheme()
{
    static const ui::Theme theme;
    return theme;
}

bool eventually(const std::function<bool()> &condition)
{
    return QTest::qWaitFor(condition, 60'000);
}

Sandbox::Sandbox()
{
    qputenv("XDG_CONFIG_HOME", path("config").toUtf8());
    qputenv("XDG_DATA_HOME", path("data").toUtf8());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("config"));
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

QString Sandbox::write(const QString &name, const QByteArray &bytes) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    QSaveFile file(path(name));
    require(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit(),
            file.errorString());
    return path(name);
}

QByteArray Sandbox::read(const QString &name) const
{
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

struct WindowRig::OwnWindow
{
    explicit OwnWindow(const QString &path)
        : window(backend, settings, sharedTheme(), path)
    {}

    ui::Backend backend;
    ui::Settings settings;
    ui::MainWindow window;
};

WindowRig::WindowRig(const QString &path)
    : m_own(std::make_unique<OwnWindow>(path))
    , m_window(m_own->window)
{
    waitUntilReady();
}

WindowRig::WindowRig(ui::MainWindow &window)
    : m_window(window)
{
    waitUntilReady();
}

WindowRig::~WindowRig() = default;

void WindowRig::waitUntilReady()
{
    m_window.resize(1366, 740);
    m_window.show();
    require(QTest::qWaitForWindowActive(&m_window), "The window did not become active");
    require(eventually([this] { return workspace().document.revision() > 0 || !notice().isEmpty(); }),
            "Nothing was opened");
    settle();
    workspace().builder.chooseDevice(deviceUnderTest());
    settle();
}

QAction &WindowRig::action(const QString &text)
{
    const QList<QAction *> actions =
        m_window.page().findChildren<QAction *>() + m_window.findChildren<QAction *>();
    const auto found = std::ranges::find(actions, text, [](const QAction *one) {
        return one->menu() ? QString() : one->text().remove('&').section('\t', 0, 0);
    });
    require(found != actions.end(), "There is no action " + text);
    return **found;
}

void WindowRig::settle()
{
    QCoreApplication::processEvents();
    require(eventually([this] {
                return workspace().builder.isSettled() && !workspace().tasks.isBusy()
                       && QThreadPool::globalInstance()->activeThreadCount() == 0;
            }),
            "The window did not settle");
    QCoreApplication::processEvents();
    QCoreApplication::processEvents();
    if (!workspace().builder.isSettled() || workspace().tasks.isBusy()) {
        settle();
    }
}

void WindowRig::trigger(const QString &actionText)
{
    require(action(actionText).isEnabled(), actionText + " is disabled");
    action(actionText).trigger();
    settle();
}

void WindowRig::press(const QKeySequence &keys)
{
    QTest::keySequence(m_window.focusWidget(), keys);
    settle();
}

void WindowRig::click(const QString &buttonText)
{
    QTest::mouseClick(&find<QAbstractButton>(buttonText), Qt::LeftButton);
    settle();
    if (!QApplication::activeModalWidget()) {
        m_window.activateWindow();
        require(QTest::qWaitForWindowActive(&m_window), "The window did not become active");
    }
}

void WindowRig::choose(const QString &comboName, const QString &item)
{
    auto &combo = find<QComboBox>(comboName);
    const int index = combo.findText(item);
    require(index >= 0, "There is no item " + item);
    combo.setCurrentIndex(index);
    emit combo.activated(index);
    settle();
}

void WindowRig::turnTo(const QString &tabsName, const QString &tab)
{
    auto &tabs = find<QTabBar>(tabsName);
    int index = 0;
    while (index < tabs.count() && tabs.tabText(index) != tab) {
        ++index;
    }
    require(index < tabs.count(), "There is no tab " + tab);
    tabs.setCurrentIndex(index);
    settle();
}

void WindowRig::pickFill(const QString &argument, const QString &item)
{
    QMenu *menu = find<QToolButton>("Choose a value for " + argument).menu();
    emit menu->aboutToShow();
    const QList<QAction *> actions = menu->findChildren<QAction *>();
    const auto found =
        std::ranges::find(actions, item, [](const QAction *one) { return one->text().section('\t', 0, 0); });
    require(found != actions.end(), "There is no fill " + item);
    (*found)->trigger();
    settle();
}

void WindowRig::type(const QString &field, const QString &text)
{
    auto &edit = find<QLineEdit>(field);
    edit.setFocus();
    edit.selectAll();
    if (text.isEmpty()) {
        QTest::keyClick(&edit, Qt::Key_Backspace);
    }
    QTest::keyClicks(&edit, text);
    settle();
}

void WindowRig::startWith(const QString &source)
{
    workspace().document.history().setClean();
    QApplication::clipboard()->setText(source);
    trigger("New from Clipboard");
}

void WindowRig::run()
{
    click("Run");
    finishRun();
}

void WindowRig::finishRun()
{
    require(eventually([this] { return !workspace().runs.isRunning(); }), "The run did not end");
    settle();
}

void WindowRig::drop(const QString &path)
{
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(path)});
    const QPoint overEditor(200, 150);
    QDragEnterEvent enter(overEditor, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(m_window.windowHandle(), &enter);
    QDropEvent release(overEditor, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(m_window.windowHandle(), &release);
    settle();
}

void WindowRig::answerFileDialog(const QString &path)
{
    auto &dialog = find<QFileDialog>({});
    dialog.findChild<QLineEdit *>("fileNameEdit")->setText(path);
    static_cast<QDialog &>(dialog).accept();
    settle();
    m_window.activateWindow();
    settle();
}

void WindowRig::clickCell(const QString &grid, ui::GridPosition position)
{
    auto &cells = find<ui::DataGrid>(grid);
    cells.setFocus();
    QTest::mouseClick(cells.viewport(), Qt::LeftButton, {}, cells.cellRect(position).center());
    settle();
}

void WindowRig::typeCell(ui::GridPosition position, const QString &text)
{
    clickCell("Input", position);
    for (const QChar character : text) {
        QTest::keyClick(m_window.focusWidget(), character.toLatin1());
    }
    press(Qt::Key_Return);
}

QString WindowRig::verdict()
{
    return m_window.page().findChild<ui::VerdictBar *>()->message();
}

ui::Tone WindowRig::verdictTone()
{
    return m_window.page().findChild<ui::VerdictBar *>()->tone();
}

QString WindowRig::notice()
{
    return (m_window.page().findChild<ui::Banner *>("lostWork")->message() + ' '
            + m_window.page().findChild<ui::Banner *>("notice")->message())
        .trimmed();
}

QString WindowRig::labels()
{
    QStringList texts;
    for (const QLabel *label : m_window.findChildren<QLabel *>()) {
        if (label->isVisible()) {
            texts.append(label->text());
        }
    }
    return texts.join('\n');
}

QString WindowRig::column(const QString &grid, const QString &title)
{
    const ui::BufferTable &table = find<ui::DataGrid>(grid).table();
    for (qint64 index = 0; index < table.columnCount(); ++index) {
        if (table.columnTitle(index) == title) {
            return table.tabSeparated({{0, index}, {table.rowCount() - 1, index}}, ui::NumberStyle::Exact)
                .simplified();
        }
    }
    return "no column " + title + "; the verdict is: " + verdict();
}

ui::CellMark WindowRig::markAt(const QString &grid, ui::GridPosition position)
{
    return find<ui::DataGrid>(grid).table().cellAt(position).value().note().mark;
}

QWidget *WindowRig::findShown(const QMetaObject &kind, const QString &name)
{
    const QList<QWidget *> widgets = m_window.findChildren<QWidget *>();
    const auto found = std::ranges::find_if(widgets, [&](const QWidget *widget) {
        return widget->isVisible() && kind.cast(widget) && spokenName(*widget) == name;
    });
    require(
        found != widgets.end(),
        QString("No %1 named '%2' is on show. The verdict is: %3").arg(kind.className(), name, verdict()));
    return *found;
}

} // namespace warpglass::test
