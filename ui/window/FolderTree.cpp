#include "ui/window/FolderTree.h"

#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QTreeView>

namespace warpglass::ui {

FolderTree::FolderTree()
    : m_title(new ElidedLabel)
    , m_tree(named<QTreeView>(tr("Files of the folder")))
{
    m_model.setNameFilters(
        {"*.cu", "*.cuh", "*.h", "*.hh", "*.hpp", "*.inl", "*.cpp", "*.warp.toml", "*.warplessons"});
    m_model.setNameFilterDisables(false);
    m_tree->setModel(&m_model);
    m_tree->setHeaderHidden(true);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setIndentation(fontMetrics().height() * 3 / 4);
    for (int column = 1; column < m_model.columnCount(); ++column) {
        m_tree->hideColumn(column);
    }
    QToolButton *close = iconButton(Glyph::Close, tr("Close the folder"));
    QBoxLayout *titleRow = boxRow({{m_title, 1}, close});
    titleRow->setContentsMargins(8, 0, 0, 0);
    flushColumn(this, {titleRow, {m_tree, 1}}, 0);
    setMaximumWidth(11 * fontMetrics().height());
    hide();

    const auto open = [this](const QModelIndex &index) {
        if (!m_model.isDir(index)) {
            emit openRequested(m_model.filePath(index));
        }
    };
    connect(m_tree, &QTreeView::clicked, this, open);
    connect(m_tree, &QTreeView::activated, this, open);
    connect(close, &QToolButton::clicked, this, [this] { setFolder({}); });
}

void FolderTree::setFolder(const QString &folder)
{
    m_folder = folder;
    if (!folder.isEmpty()) {
        m_title->setText(QDir(folder).dirName());
        m_tree->setRootIndex(m_model.setRootPath(folder));
    }
    setVisible(!folder.isEmpty());
}

} // namespace warpglass::ui
