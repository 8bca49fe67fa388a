#include "ui/counters/CountersPanel.h"

#include "ui/counters/CountersTable.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/LaunchChooser.h"
#include "ui/widgets/MessageList.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QSplitter>

namespace warpglass::ui {

CountersPanel::CountersPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_launches(new LaunchChooser(tr("Launch that is counted")))
    , m_allLaunches(new QCheckBox(tr("All launches")))
    , m_counters(named<QComboBox>(tr("Counter in the margin")))
    , m_table(named<CountersTable>(tr("Counters")))
    , m_adviceList(named<MessageList>(tr("Advice")))
{
    setUpTable();
    setFocusProxy(m_table);

    auto *sides = new QSplitter;
    sides->setChildrenCollapsible(false);
    sides->addWidget(m_table);
    sides->addWidget(m_adviceList);
    sides->setSizes({6700, 3300});
    flushColumn(this, {createHeader(), {sides, 1}}, 4);

    connect(m_adviceList, &MessageList::picked, this,
            [this](int row) { Problem(m_advice[row]).pickIn(m_workspace.selection); });
    connect(&workspace.runs, &RunController::recorded, this, &CountersPanel::takeProfile);
    connect(&workspace.runs, &RunController::stateChanged, this, &CountersPanel::listAdvice);
    connect(&workspace.selection, &Selection::linePicked, this, &CountersPanel::followLine);
    connect(&workspace.selection, &Selection::counterPicked, this, &CountersPanel::followCounter);
    connect(&workspace.selection, &Selection::profilePicked, this, &CountersPanel::takeProfile);
    connect(m_launches, &QComboBox::activated, &workspace.selection, &Selection::pickLaunch);
    connect(m_allLaunches, &QCheckBox::toggled, &workspace.selection, &Selection::setSumsLaunches);
    takeProfile();
}

void CountersPanel::setUpTable()
{
    m_table->setModel(&m_model);
    QHeaderView *header = m_table->horizontalHeader();
    header->setSortIndicator(0, Qt::AscendingOrder);
    connect(header, &QHeaderView::sectionClicked, this, &CountersPanel::sortBy);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &index) {
                const SourceLocation line =
                    index.isValid() ? m_model.locationAt(index.row()) : SourceLocation();
                if (line && line != m_workspace.selection.location()) {
                    m_workspace.selection.pickLine(line);
                }
            });
}

QLayout *CountersPanel::createHeader()
{
    m_counters->setMaxVisibleItems(counterCount);
    for (const CounterInfo &info : counterInfos()) {
        m_counters->addItem(qtText(info.label));
        m_counters->setItemData(m_counters->count() - 1, plainToolTip(qtText(info.description)),
                                Qt::ToolTipRole);
    }
    connect(m_counters, &QComboBox::activated, this, [this](int index) {
        const Counter counter = counterInfos()[index].counter;
        if (const std::optional<int> column = m_model.columnOf(counter)) {
            showSorted(*column, Qt::DescendingOrder);
        }
        m_workspace.selection.pickCounter(counter);
    });
    auto *caveat = new ElidedLabel(tr("These count PTX on the simulator. A GPU's counts can differ."));

    return boxRow({m_launches, m_allLaunches, plainLabel(tr("In the margin")), m_counters, {caveat, 1}}, 8);
}

void CountersPanel::takeProfile()
{
    const Selection &selection = m_workspace.selection;
    const experiment::RunRecord *record = m_workspace.runs.record().get();
    const Job *job = record && record->job ? &*record->job : nullptr;
    const bool hasChoice =
        m_launches->setLaunches(job, job ? record->compilation.get() : nullptr, selection.launch());
    m_launches->setVisible(hasChoice);
    m_launches->setEnabled(!selection.sumsLaunches());
    m_allLaunches->setVisible(hasChoice);
    const Profile *profile = selection.profileIn(record);
    m_model.setProfile(profile ? *profile : Profile());
    m_table->horizontalHeader()->setSortIndicator(m_model.sortColumn(), m_model.sortOrder());
    followLine();
    listAdvice();
}

void CountersPanel::listAdvice()
{
    const RunController &runs = m_workspace.runs;
    const Selection &selection = m_workspace.selection;
    const bool isCurrent = selection.profileIn(runs.record().get()) && runs.isRecordCurrent();
    m_adviceList->setEmptyText(isCurrent ? tr("The counters give no cause for advice.")
                                         : tr("Run on the simulator for counters and advice."));
    std::vector<Problem> advice = problemsOf(m_workspace);
    std::erase_if(advice, [&selection](const Problem &problem) {
        return !problem.isAdvice
               || (!selection.sumsLaunches() && problem.launch
                   && problem.launch->index != selection.launch());
    });
    if (advice == m_advice) {
        return;
    }
    m_advice = std::move(advice);
    QList<Message> messages;
    for (const Problem &problem : m_advice) {
        messages.append({Tone::Info, qtText(problem.text())});
    }
    m_adviceList->setMessages(messages);
}

/// The header has already turned its arrow. A counter's first click should put the greatest on top, though.
void CountersPanel::sortBy(int column)
{
    const std::optional<Counter> counter = m_model.counterAt(column);
    const bool isNew = counter && column != m_model.sortColumn();
    showSorted(column, isNew ? Qt::DescendingOrder : m_table->horizontalHeader()->sortIndicatorOrder());
    if (counter) {
        m_workspace.selection.pickCounter(*counter);
    }
}

void CountersPanel::showSorted(int column, Qt::SortOrder order)
{
    m_model.sort(column, order);
    m_table->horizontalHeader()->setSortIndicator(column, order);
    followLine();
    m_table->scrollTo(m_model.index(0, column));
}

void CountersPanel::followCounter()
{
    m_counters->setCurrentIndex(static_cast<int>(m_workspace.selection.counter()));
}

void CountersPanel::followLine()
{
    const std::optional<int> row = m_model.rowOf(m_workspace.selection.location());
    if (!row) {
        m_table->selectionModel()->clear();
    } else if (*row != m_table->currentIndex().row()) {
        m_table->selectRow(*row);
    }
}

} // namespace warpglass::ui
