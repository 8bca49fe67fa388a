#pragma once

#include "ui/window/SourcePage.h"

#include <QStackedLayout>

class QTabBar;

namespace warpglass::ui {

class FolderTree;

/// The open files of a window, a tab for each.
///
/// A source has a page and a workspace of its own. A header has only a document: it is edited on the page of
/// the source that was on show last, and what it holds reaches every source that includes it, saved or not.
class FileTabs : public QWidget
{
    Q_OBJECT

public:
    /// It begins with an empty page. `shared` must outlive it.
    FileTabs(Backend &backend, Settings &settings, const SharedCommands &shared);
    ~FileTabs() override;

    SourcePage &page() const { return *m_page; }

    /// Those of the tab on show.
    FileCommands &files() const;

    /// Takes a source, an experiment, a header, a pack or a folder. A page whose document has neither a file
    /// nor changes is used again. `then` is called once a source is on show.
    void open(const QString &path, const std::function<void()> &then = {});
    void startNew(const QString &source);

    void closeCurrent();
    void turnBy(int steps);

    bool hasUnsavedWork() const;

    /// Asks about each modified file in turn, and calls `proceed` unless the user cancels.
    void maybeSaveAll(const std::function<void()> &proceed, std::size_t from = 0);

    /// A restored file is not read until its tab is chosen.
    Settings::OpenFiles openFiles() const;
    void restore(const Settings::OpenFiles &files);

    /// Hides the tab bar while it has one tab.
    void setSparing(bool isOn);

signals:
    /// Of the tab on show.
    void titleChanged();
    void newWindowRequested(const QString &path);

private:
    struct Tab;

    Tab &addTab(const QString &path);
    int indexOf(const QString &path) const;
    int indexOf(const SourcePage &page) const;
    bool isHeaderOfPage(const QString &path) const;
    SourcePage &createPage(Tab &tab);
    bool loadHeader(Tab &tab);
    void loadSource(const QString &path, const std::function<void()> &then);
    void openHeader(const QString &path);
    void openLesson(const QString &path);
    void turnToFreePage();
    void turnTo(int index);
    void showPage(SourcePage &page);
    void close(int index);
    void remove(int index);
    void leavePage(int index);
    void updateTitles();
    void shareHeaders();
    void saveHeaders(const std::function<void()> &then);

    Backend &m_backend;
    Settings &m_settings;
    const SharedCommands &m_shared;
    QStackedLayout *m_pages;
    QWidget *m_strip; ///< The bar and the headers' notices. It moves to the page on show, as the tree does.
    QTabBar *m_bar;
    FolderTree *m_tree;
    std::vector<std::unique_ptr<Tab>> m_tabs; ///< In the bar's order.
    SourcePage *m_page = nullptr;
};

} // namespace warpglass::ui
