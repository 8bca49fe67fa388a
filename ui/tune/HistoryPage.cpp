#include "ui/tune/HistoryPage.h"

#include "ui/document/Workspace.h"
#include "ui/tune/Parts.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QTreeView>

namespace warpglass::ui {

HistoryPage::HistoryPage(Workspace &workspace)
    : m_memory(workspace.memory)
    , m_table(figureTable(tr("History")))
    , m_pin(new QPushButton)
    , m_clear(new QPushButton(tr("Clear")))
{
    m_table->setModel(&m_model);
    setFocusProxy(m_table);
    m_clear->setAccessibleName(tr("Clear the history"));
    auto *hint = new ElidedLabel(
        tr("Pin a run, change something and run again: each figure then shows how it moved."));
    QBoxLayout *header = boxRow({m_pin, {hint, 1}, m_clear});
    flushColumn(this, {header, {m_table, 1}}, 4);

    const RunController &runs = workspace.runs;
    connect(&runs, &RunController::recorded, this, [this, &runs] {
        if (runs.record()) {
            add(*runs.record(), runs.recordedExperiment());
        }
    });
    connect(m_pin, &QPushButton::clicked, this, &HistoryPage::toggleBaseline);
    connect(m_table, &QTreeView::activated, this, &HistoryPage::toggleBaseline);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &HistoryPage::updateButtons);
    connect(m_clear, &QPushButton::clicked, this, [this] {
        m_model.clear();
        store();
    });
    connect(&m_memory, &FileMemory::saved, this, &HistoryPage::store);
    connect(&m_memory, &FileMemory::recalled, this, [this] {
        m_model.restore(m_memory.value("history"));
        updateButtons();
    });
    updateButtons();
}

void HistoryPage::add(const experiment::RunRecord &run, const experiment::Experiment &experiment)
{
    m_model.add(run, experiment);
    m_table->setCurrentIndex(m_model.index(0, 0));
    store();
}

void HistoryPage::toggleBaseline()
{
    m_model.toggleBaseline(m_table->currentIndex().row());
    m_table->doItemsLayout();
    store();
}

void HistoryPage::store()
{
    m_memory.setValue("history", m_model.toTexts());
    updateButtons();
}

void HistoryPage::updateButtons()
{
    const QModelIndex current = m_table->currentIndex();
    m_pin->setEnabled(current.isValid());
    m_pin->setText(current.isValid() && m_model.isBaseline(current.row()) ? tr("Unpin")
                                                                          : tr("Pin as baseline"));
    m_clear->setEnabled(m_model.rowCount() > 0);
}

} // namespace warpglass::ui
