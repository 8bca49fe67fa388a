#pragma once

#include <QWidget>

class QLineEdit;
class QPlainTextEdit;
class QStackedWidget;
class QTabBar;

namespace warpglass::ui {

class BufferFiles;
class BufferGrids;
class PlotPane;
class StatisticsLine;
struct Workspace;

/// The buffers before and after the run with their plot, or what the kernel printed.
class ResultsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ResultsPanel(Workspace &workspace);

    /// What the window puts in its Data menu. They act on the buffer on show.
    const QList<QAction *> &dataActions() const { return m_dataActions; }

    /// Imports a file into the buffer on show. Returns false, doing nothing, if it is no data file or image.
    bool offerFile(const QString &path);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    struct Page
    {
        QString title;
        std::vector<std::string> buffers; ///< Empty for the printed output.

        bool operator==(const Page &) const = default;
    };

    QWidget *createBufferBar();
    void createActions();
    std::vector<Page> wantedPages() const;
    void updatePages();
    void showPage();
    void takeRecord();
    void turnTo(const std::string &buffer);
    std::string currentBuffer() const;
    void showCurrentBuffer();
    void goToIndex();

    Workspace &m_workspace;
    std::vector<Page> m_pages;
    QString m_chosenTitle; ///< The page to come back to when it has been away.
    QTabBar *m_tabs;
    QLineEdit *m_index;
    QStackedWidget *m_stack;
    BufferGrids *m_grids;
    QPlainTextEdit *m_output;
    PlotPane *m_plot;
    StatisticsLine *m_statistics;
    BufferFiles *m_files;
    QList<QAction *> m_dataActions;
    QAction *m_exportResult = nullptr;
    QAction *m_showPlot = nullptr;
};

} // namespace warpglass::ui
