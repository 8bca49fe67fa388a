#pragma once

#include "ui/editor/LanguageServer.h"

#include <QUndoGroup>
#include <QWidget>

class QLabel;
class QStackedWidget;
class QToolButton;

namespace warpglass::ui {

class Document;
class ElidedLabel;
class FileView;
class ListingPane;
struct Workspace;

/// The editor of the source, or of one of its headers, with all that belongs beside it.
class EditorPanel : public QWidget
{
    Q_OBJECT

public:
    explicit EditorPanel(Workspace &workspace);

    /// What the window adds to its Edit and View menus.
    const QList<QAction *> &editActions() const { return m_editActions; }
    const QList<QAction *> &viewActions() const { return m_viewActions; }

    /// Shows the workspace's own document, or a header's, whose view lives as long as it does.
    void showDocument(Document &document);

signals:
    /// A line has been picked in a file that is not on show: a header, or with an empty path the source. The
    /// window answers with showDocument(), before the signal returns.
    void fileRequested(const QString &header);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    FileView &view() const;
    FileView *addView(Document &document, const std::string &header);
    bool turnTo(const std::string &header);
    void followLine();
    void addClipboardActions();
    void addEditActions();
    void addSeparator();
    QLayout *makeStatusLine();
    void showStatus();
    void askForLine();
    void askForOptions();

    Workspace &m_workspace;
    LanguageServer m_server;
    QUndoGroup m_histories;
    QStackedWidget *m_views;
    QHash<Document *, FileView *> m_viewOf;
    ListingPane *m_listing = nullptr;
    QAction *m_showListing;
    ElidedLabel *m_note;
    QLabel *m_place;
    QToolButton *m_options;
    QList<QAction *> m_editActions;
    QList<QAction *> m_viewActions;
    bool m_isFollowing = false; ///< Another file comes on show because a line of it was picked.
};

} // namespace warpglass::ui
