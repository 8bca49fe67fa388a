#pragma once

#include "ui/counters/CountersModel.h"
#include "ui/document/Problems.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QTableView;

namespace warpglass::ui {

class LaunchChooser;
class MessageList;
struct Workspace;

/// What the simulator counted, line by line, beside its advice. Here the user picks the counter that the
/// editor shows as heat.
class CountersPanel : public QWidget
{
    Q_OBJECT

public:
    explicit CountersPanel(Workspace &workspace);

private:
    void setUpTable();
    QLayout *createHeader();
    void takeProfile();
    void listAdvice();
    void sortBy(int column);
    void showSorted(int column, Qt::SortOrder order);
    void followCounter();
    void followLine();

    Workspace &m_workspace;
    CountersModel m_model;
    std::vector<Problem> m_advice;
    LaunchChooser *m_launches;
    QCheckBox *m_allLaunches;
    QComboBox *m_counters;
    QTableView *m_table;
    MessageList *m_adviceList;
};

} // namespace warpglass::ui
