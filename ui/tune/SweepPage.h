#pragma once

#include "ui/tune/SweepModel.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;
class QTreeView;

namespace warpglass::ui {

class Chart;
class TaskButton;
struct Workspace;

/// Runs the experiment with several blocks, scalars and macros, and shows the runs as a table and a plot.
class SweepPage : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPage(Workspace &workspace);

private:
    QLayout *createHeader();
    Result<std::vector<tools::SweepAxis>> axes() const;
    void begin();
    void setSweep(tools::Sweep sweep);
    void plot();
    void exportTo(const QString &path);

    Workspace &m_workspace;
    SweepModel m_model;
    std::vector<const tools::Metric *> m_metrics; ///< Those of m_metricChooser.
    std::string m_chosenMetric;
    QLineEdit *m_blocks;
    QLineEdit *m_scalars;
    QLineEdit *m_macros;
    TaskButton *m_button;
    QComboBox *m_metricChooser;
    QToolButton *m_export;
    QLabel *m_state;
    QTreeView *m_table;
    Chart *m_chart;
};

} // namespace warpglass::ui
