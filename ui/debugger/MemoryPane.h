#pragma once

#include "core/model/debug/Explanation.h"

#include <QWidget>

class QComboBox;
class QPlainTextEdit;
class QStackedWidget;

namespace warpglass::ui {

class DataGrid;
class DebugSession;

/// A shared array of the picked block, a buffer, or the printed output, as it is at the debugger's moment.
class MemoryPane : public QWidget
{
    Q_OBJECT

public:
    explicit MemoryPane(DebugSession &debugging);

private:
    void listMemories();
    void showMemory();
    void showWatch();
    std::optional<NamedElement> currentElement() const;

    DebugSession &m_debugging;
    QComboBox *m_memories;
    QAction *m_watch;
    QStackedWidget *m_pages;
    DataGrid *m_grid;
    QPlainTextEdit *m_output;
    QString m_chosen; ///< The entry to come back to when it has been away.
};

} // namespace warpglass::ui
