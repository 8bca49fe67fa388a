#pragma once

#include "ui/tune/HistoryModel.h"

#include <QWidget>

class QPushButton;
class QTreeView;

namespace warpglass::ui {

class FileMemory;
struct Workspace;

/// Lists every run and every timing, and lets one be pinned as the baseline.
class HistoryPage : public QWidget
{
    Q_OBJECT

public:
    explicit HistoryPage(Workspace &workspace);

    void add(const experiment::RunRecord &run, const experiment::Experiment &experiment);

private:
    void toggleBaseline();
    void store();
    void updateButtons();

    FileMemory &m_memory;
    HistoryModel m_model;
    QTreeView *m_table;
    QPushButton *m_pin;
    QPushButton *m_clear;
};

} // namespace warpglass::ui
