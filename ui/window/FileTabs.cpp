#include "ui/window/FileTabs.h"

#include "core/experiment/files/ExperimentFile.h"
#include "core/tools/lessons/Pack.h"
#include "ui/editor/EditorPanel.h"
#include "ui/lessons/LessonsPanel.h"
#include "ui/widgets/Controls.h"
#include "ui/window/FolderTree.h"
#include "ui/window/HeaderFile.h"

#include <QTabBar>

namespace warpglass::ui {

/// It has a page, a header, or so far only a path.
struct FileTabs::Tab
{
    FileCommands *files() const { return page ? &page->files() : (header ? &header->files() : nullptr); }
    bool isModified() const { return files() != nullptr && files()->document().isModified(); }
    bool isLoaded() const { return files() != nullptr && files()->document().revision() > 0; }

    /// The file that opens it again. Empty if it has none.
    QString path() const
    {
        if (!isLoaded()) {
            return awaitedPath.startsWith(':') ? QString() : awaitedPath;
        }
        return files()->storage().location().isOnDisk ? files()->storage().path() : QString();
    }

    QString awaitedPath;
    std::unique_ptr<HeaderFile> header;
    std::unique_ptr<Workspace> workspace;
    std::unique_ptr<SourcePage> page;
};

FileTabs::FileTabs(Backend &backend, Settings &settings, const SharedCommands &shared)
    : m_backend(backend)
    , m_settings(settings)
    , m_shared(shared)
    , m_pages(new QStackedLayout(this))
    , m_strip(new QWidget)
    , m_bar(named<QTabBar>(tr("Open files")))
    , m_tree(new FolderTree)
{
    m_bar->setExpanding(false);
    m_bar->setDrawBase(false);
    m_bar->setFocusPolicy(Qt::NoFocus);
    flushColumn(m_strip, {m_bar}, 0);
    createPage(addTab({}));
    turnTo(0);
    const auto followBar = [this] { turnTo(m_bar->currentIndex()); };
    const auto openFile = [this](const QString &path) { open(path); };
    // Queued, because the bar and the tree move to another page, which must not happen during a click.
    connect(m_bar, &QTabBar::currentChanged, this, followBar, Qt::QueuedConnection);
    connect(m_tree, &FolderTree::openRequested, this, openFile, Qt::QueuedConnection);
}

FileTabs::~FileTabs()
{
    m_strip->setParent(this); // It has the headers' notices, which must not go with a page.
    m_tabs.clear();
}

FileCommands &FileTabs::files() const
{
    FileCommands *current = m_tabs.at(m_bar->currentIndex())->files();
    return current != nullptr ? *current : m_page->files();
}

void FileTabs::open(const QString &path, const std::function<void()> &then)
{
    const QFileInfo file(path);
    if (file.isDir()) {
        m_tree->setFolder(file.canonicalFilePath());
    } else if (tools::isPackPath(path.toStdString())) {
        m_page->addCourse(file.absoluteFilePath());
    } else if (const int index = indexOf(path); index >= 0) {
        turnTo(index);
        if (then) {
            then();
        }
    } else if (isHeaderOfPage(path)) {
        openHeader(path);
    } else {
        turnToFreePage();
        loadSource(file.absoluteFilePath(), then);
    }
}

void FileTabs::startNew(const QString &source)
{
    turnToFreePage();
    m_page->files().startNew(source);
}

void FileTabs::closeCurrent()
{
    close(m_bar->currentIndex());
}

void FileTabs::turnBy(int steps)
{
    turnTo((m_bar->currentIndex() + m_bar->count() + steps) % m_bar->count());
}

bool FileTabs::hasUnsavedWork() const
{
    return std::ranges::any_of(m_tabs, &Tab::isModified);
}

void FileTabs::maybeSaveAll(const std::function<void()> &proceed, std::size_t from)
{
    for (std::size_t index = from; index < m_tabs.size(); ++index) {
        if (m_tabs[index]->isModified()) {
            turnTo(static_cast<int>(index));
            files().maybeSave([=, this] { maybeSaveAll(proceed, index + 1); });
            return;
        }
    }
    proceed();
}

Settings::OpenFiles FileTabs::openFiles() const
{
    Settings::OpenFiles files{.current = m_tabs.at(indexOf(*m_page))->path(), .folder = m_tree->folder()};
    std::ranges::transform(m_tabs, std::back_inserter(files.paths), &Tab::path);
    files.paths.removeAll({});
    return files;
}

void FileTabs::restore(const Settings::OpenFiles &files)
{
    for (const QString &path : files.paths) {
        if (QFileInfo(path).isFile()) {
            addTab(path);
        }
    }
    m_tree->setFolder(QFileInfo(files.folder).isDir() ? files.folder : QString());
    if (const int index = indexOf(files.current); index >= 0) {
        turnTo(index);
        remove(0);
    }
}

void FileTabs::setSparing(bool isOn)
{
    m_bar->setAutoHide(isOn);
}

FileTabs::Tab &FileTabs::addTab(const QString &path)
{
    Tab &tab = *m_tabs.emplace_back(std::make_unique<Tab>());
    tab.awaitedPath = path;
    QToolButton *button = iconButton(Glyph::Close, tr("Close the file"));
    button->setFocusPolicy(Qt::NoFocus);
    button->setFixedSize(QSize(1, 1) * (fontMetrics().height() + 2));
    m_bar->setTabButton(m_bar->addTab({}), QTabBar::RightSide, button);
    const auto closeTab = [this, closed = &tab] {
        const auto found = std::ranges::find(m_tabs, closed, &std::unique_ptr<Tab>::get);
        if (found != m_tabs.end()) {
            close(static_cast<int>(found - m_tabs.begin()));
        }
    };
    connect(button, &QToolButton::clicked, this, closeTab, Qt::QueuedConnection);
    updateTitles();
    return tab;
}

/// A source is also found by the experiment beside it. -1 if it has no tab.
int FileTabs::indexOf(const QString &path) const
{
    const std::string wanted = path.toStdString();
    const std::string beside = path.endsWith(".cu") ? experiment::experimentPathFor(wanted) : wanted;
    const auto found = std::ranges::find_if(m_tabs, [&](const std::unique_ptr<Tab> &tab) {
        const std::string own = tab->path().toStdString();
        return !own.empty() && (platform::isSameFile(own, wanted) || platform::isSameFile(own, beside));
    });
    return found != m_tabs.end() ? static_cast<int>(found - m_tabs.begin()) : -1;
}

int FileTabs::indexOf(const SourcePage &page) const
{
    return static_cast<int>(std::ranges::find(m_tabs, &page, [](const auto &tab) { return tab->page.get(); })
                            - m_tabs.begin());
}

/// A header that the source does not include may have kernels of its own, and is opened as a source.
bool FileTabs::isHeaderOfPage(const QString &path) const
{
    const Workspace &workspace = m_page->workspace();
    const auto &program = workspace.builder.program();
    const auto isThatFile = [&path](const SourceFile &file) {
        return platform::isSameFile(file.path, path.toStdString());
    };
    return isHeaderPath(path)
           && (qtText(workspace.document.experiment().source.text).contains(QFileInfo(path).fileName())
               || (program && std::ranges::any_of(program->deviceFiles, isThatFile)));
}

SourcePage &FileTabs::createPage(Tab &tab)
{
    tab.workspace = std::make_unique<Workspace>(m_backend);
    tab.page = std::make_unique<SourcePage>(*tab.workspace, m_settings, m_shared);
    SourcePage &page = *tab.page;
    m_pages->addWidget(&page);
    if (const std::optional<DeviceId> device =
            m_page != nullptr ? m_page->workspace().builder.deviceId() : std::nullopt) {
        QTimer::singleShot(0, &page, [&page, device] { page.workspace().builder.chooseDevice(device); });
    }
    tab.workspace->program.setHeaderSaver(std::bind_front(&FileTabs::saveHeaders, this));
    connect(&page, &SourcePage::newWindowRequested, this, &FileTabs::newWindowRequested);
    connect(&page, &SourcePage::lessonRequested, this, &FileTabs::openLesson);
    connect(&page.files(), &FileCommands::titleChanged, this, &FileTabs::updateTitles);
    connect(&tab.workspace->document, &Document::sourceSpliced, this, &FileTabs::shareHeaders);
    connect(page.panels().editor(), &EditorPanel::fileRequested, this, [this, &page](const QString &header) {
        if (&page == m_page) {
            header.isEmpty() ? turnTo(indexOf(page)) : openHeader(header);
        }
    });
    shareHeaders();
    return page;
}

bool FileTabs::loadHeader(Tab &tab)
{
    auto header = HeaderFile::load(tab.awaitedPath, m_settings, this);
    if (!header) {
        m_page->files().showError(header.error());
        return false;
    }
    tab.header = std::move(*header);
    m_strip->layout()->addWidget(&tab.header->notices());
    connect(tab.files(), &FileCommands::titleChanged, this, &FileTabs::updateTitles);
    connect(&tab.files()->document(), &Document::changed, this, &FileTabs::shareHeaders);
    return true;
}

/// Into the page on show. A tab that was made for a file which cannot be read goes again.
void FileTabs::loadSource(const QString &path, const std::function<void()> &then)
{
    SourcePage &page = *m_page;
    m_tabs.at(indexOf(page))->awaitedPath = path;
    auto *waiting = new QObject(&page);
    const auto finish = [waiting, then] {
        waiting->deleteLater();
        if (then) {
            then();
        }
    };
    connect(&page.files().storage(), &Storage::opened, waiting, finish, Qt::SingleShotConnection);
    connect(&page.files().storage(), &Storage::failed, waiting, [this, &page, waiting](const Error &error) {
        waiting->deleteLater();
        if (page.workspace().document.revision() == 0 && m_pages->count() > 1) {
            QTimer::singleShot(0, this, [this, error, failed = QPointer(&page)] {
                if (failed) {
                    remove(indexOf(*failed));
                    m_page->files().showError(error);
                }
            });
        }
    });
    page.files().open(path);
}

/// If it was opened as a source, it now joins the source that has asked for it, unless that would lose edits.
void FileTabs::openHeader(const QString &path)
{
    if (const int index = indexOf(path);
        index >= 0 && !m_tabs[index]->header && !m_tabs[index]->isModified() && index != indexOf(*m_page)) {
        remove(index);
    }
    if (indexOf(path) < 0 && QFileInfo(path).isFile() && !loadHeader(addTab(path))) {
        remove(m_bar->count() - 1);
    }
    if (const int index = indexOf(path); index >= 0) {
        const SourcePage *asking = m_page;
        turnTo(index);
        if (m_page != asking) {
            m_page->workspace().selection.pickPlace({asking->workspace().selection.location().line});
        }
    }
}

/// One lesson takes the place of another.
void FileTabs::openLesson(const QString &path)
{
    if (indexOf(path) < 0 && m_page->panels().lessons()->isLessonOpen()) {
        turnTo(indexOf(*m_page));
        loadSource(path, {});
    } else {
        open(path);
    }
}

void FileTabs::turnToFreePage()
{
    const Tab &tab = *m_tabs.at(indexOf(*m_page));
    const bool isFree = !tab.isModified() && tab.path().isEmpty();
    turnTo(indexOf(isFree ? *m_page : createPage(addTab({}))));
}

void FileTabs::turnTo(int index)
{
    Tab &tab = *m_tabs.at(index);
    if (tab.files() == nullptr && !(isHeaderOfPage(tab.awaitedPath) && loadHeader(tab))) {
        showPage(createPage(tab));
        loadSource(tab.awaitedPath, {});
    }
    {
        const QSignalBlocker quiet(m_bar);
        m_bar->setCurrentIndex(index);
    }
    showPage(tab.page ? *tab.page : *m_page);
    EditorPanel *editor = m_page->panels().editor();
    editor->showDocument(tab.files()->document());
    editor->setFocus();
    updateTitles();
}

void FileTabs::showPage(SourcePage &page)
{
    if (std::exchange(m_page, &page) != &page) {
        page.panels().host(m_strip, m_tree);
        m_tree->setVisible(!m_tree->folder().isEmpty());
        m_pages->setCurrentWidget(&page);
    }
}

void FileTabs::close(int index)
{
    if (!m_tabs.at(index)->isModified()) {
        remove(index);
        return;
    }
    turnTo(index);
    // Later, because the answer comes from within what is to go.
    files().maybeSave([this, index] { QTimer::singleShot(0, this, [this, index] { remove(index); }); });
}

void FileTabs::remove(int index)
{
    if (m_tabs.at(index)->page.get() == m_page) {
        leavePage(index);
    } else if (index == m_bar->currentIndex()) {
        turnTo(indexOf(*m_page));
    }
    const std::unique_ptr<Tab> removed = std::move(m_tabs.at(index));
    m_tabs.erase(m_tabs.begin() + index);
    const QSignalBlocker quiet(m_bar);
    m_bar->removeTab(index);
    shareHeaders();
}

/// Turns to the nearest other source, or to a new one.
void FileTabs::leavePage(int index)
{
    std::optional<int> nearest;
    for (int other = 0; other < m_bar->count(); ++other) {
        const Tab &tab = *m_tabs[other];
        const bool isSource = tab.page || (!tab.header && !isHeaderPath(tab.awaitedPath));
        if (other != index && isSource
            && (!nearest || std::abs(other - index) < std::abs(*nearest - index))) {
            nearest = other;
        }
    }
    if (!nearest) {
        createPage(addTab({})).files().startNew({});
    }
    turnTo(nearest.value_or(m_bar->count() - 1));
}

void FileTabs::updateTitles()
{
    for (int index = 0; index < m_bar->count(); ++index) {
        const Tab &tab = *m_tabs[index];
        const QString name = tab.isLoaded()
                                 ? tab.files()->name()
                                 : QFileInfo(tab.awaitedPath).fileName().replace(".warp.toml", ".cu");
        m_bar->setTabText(index, withoutMnemonic(name) + (tab.isModified() ? "*" : ""));
        m_bar->setTabToolTip(index, plainToolTip(tab.path()));
    }
    emit titleChanged();
}

void FileTabs::shareHeaders()
{
    for (const std::unique_ptr<Tab> &reader : m_tabs) {
        std::vector<SourceFile> headers;
        for (const std::unique_ptr<Tab> &tab : m_tabs) {
            if (tab != reader
                && (tab->header ? tab->header->wasEdited()
                                : tab->isModified() && isHeaderPath(tab->path()))) {
                headers.push_back({QFileInfo(tab->path()).canonicalFilePath().toStdString(),
                                   tab->files()->document().experiment().source.text});
            }
        }
        if (reader->workspace) {
            reader->workspace->document.setUnsavedHeaders(std::move(headers));
        }
    }
}

void FileTabs::saveHeaders(const std::function<void()> &then)
{
    const auto unsaved = std::ranges::find_if(m_tabs, [this](const std::unique_ptr<Tab> &tab) {
        return tab->page.get() != m_page && tab->isModified() && (tab->header || isHeaderPath(tab->path()));
    });
    if (unsaved == m_tabs.end()) {
        then();
        return;
    }
    (*unsaved)->files()->save([this, then, runner = QPointer(m_page)] {
        if (runner) {
            saveHeaders(then);
        }
    });
}

} // namespace warpglass::ui
