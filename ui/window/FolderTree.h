#pragma once

#include <QFileSystemModel>
#include <QWidget>

class QLabel;
class QTreeView;

namespace warpglass::ui {

/// The sources, headers, experiments and packs of a folder. Hidden while it has none.
class FolderTree : public QWidget
{
    Q_OBJECT

public:
    FolderTree();

    const QString &folder() const { return m_folder; }
    void setFolder(const QString &folder);

signals:
    void openRequested(const QString &path);

private:
    QString m_folder;
    QFileSystemModel m_model;
    QLabel *m_title;
    QTreeView *m_tree;
};

} // namespace warpglass::ui
