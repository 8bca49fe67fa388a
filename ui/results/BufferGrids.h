#pragma once

#include "ui/results/Pasting.h"

#include <QSplitter>

class QLabel;

namespace warpglass::ui {

class DataGrid;
struct Workspace;

/// Some buffers' inputs beside their results, in two grids that scroll and select as one.
class BufferGrids : public QSplitter
{
    Q_OBJECT

public:
    explicit BufferGrids(Workspace &workspace);

    void showBuffers(const std::vector<std::string> &names);

    /// Only matrices are ever rounded.
    void setNumberStyle(NumberStyle style);

private:
    QLabel *addPane(DataGrid *grid, const QString &title);
    void followSelection();
    void editCell(const TableCell &cell, const QString &text);
    void copy(const DataGrid &grid);
    void paste();
    void pasteText(const GridRange &range, const QString &text, const TableOptions &options);
    void applyPaste(EditsByBuffer edits);
    void restoreFill();

    Workspace &m_workspace;
    DataGrid *m_inputs;
    DataGrid *m_results;
    QLabel *m_inputTitle;
    QLabel *m_resultTitle;
    NumberStyle m_style = NumberStyle::Rounded;
    bool m_isOutOfDate = false;
};

} // namespace warpglass::ui
