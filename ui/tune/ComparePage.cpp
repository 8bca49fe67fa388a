#include "ui/tune/ComparePage.h"

#include "ui/tune/Parts.h"
#include "ui/tune/TaskButton.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QTreeView>

namespace warpglass::ui {
namespace {

using tools::DeviceComparison;

/// The BufferCell of a row below a buffer's.
constexpr int cellRole = Qt::UserRole;

Tone toneOf(const DeviceComparison &comparison)
{
    if (comparison.error) {
        const ErrorCode code = comparison.error->code;
        return code == ErrorCode::NoDevice || code == ErrorCode::Stopped ? Tone::Info : Tone::Error;
    }
    return comparison.agrees() && comparison.simulated->findings.empty() ? Tone::Success : Tone::Warning;
}

} // namespace

ComparePage::ComparePage(Workspace &workspace)
    : m_workspace(workspace)
    , m_button(new TaskButton(workspace, tr("Run on both")))
    , m_verdict(new Banner)
    , m_table(figureTable(tr("Differences")))
{
    m_table->setModel(&m_differences);
    m_table->setRootIsDecorated(true);
    setFocusProxy(m_button);
    auto *words = new QVBoxLayout;
    words->addWidget(m_button, 0, Qt::AlignLeft);
    words->addWidget(scrollingColumn({m_verdict}), 1);
    flushRow(this, {{words, 1}, {m_table, 1}});

    connect(m_button, &TaskButton::requested, this, &ComparePage::begin);
    connect(m_button, &TaskButton::progressed, this,
            [this](const QString &text) { m_verdict->showMessage(Tone::Neutral, text); });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &index) {
                if (const QVariant place = index.siblingAtColumn(0).data(cellRole); place.isValid()) {
                    m_workspace.selection.pickCell(place.value<BufferCell>());
                }
            });
    connect(&workspace.document, &Document::replaced, this, &ComparePage::clear);
    clear();
}

void ComparePage::begin()
{
    clear();
    m_button->begin(
        std::bind_front(tools::compareDevices, m_workspace.document.experiment(), m_button->runOptions()),
        [this](const DeviceComparison &comparison) { take(comparison); });
}

void ComparePage::take(const DeviceComparison &comparison)
{
    m_verdict->showMessage(toneOf(comparison),
                           qtText(comparison.verdict() + ' ' + comparison.timesText()).trimmed());
    m_table->setHeaderHidden(std::ranges::all_of(
        comparison.buffers, [](const auto &buffer) { return buffer.firstCells.empty(); }));
    if (!comparison.buffers.empty()) {
        m_differences.setHorizontalHeaderLabels({tr("Value"), tr("GPU"), tr("Simulator")});
    }
    for (const tools::BufferDifference &buffer : comparison.buffers) {
        list(buffer);
    }
    m_table->expandAll();
}

void ComparePage::list(const tools::BufferDifference &buffer)
{
    auto *group = new QStandardItem(icon(buffer.isRounding ? Tone::Success : Tone::Warning),
                                    qtText(buffer.name + ": " + buffer.text()));
    for (const tools::CellDifference &cell : buffer.firstCells) {
        auto *place = new QStandardItem(qtText(cell.place));
        place->setData(QVariant::fromValue(BufferCell{buffer.name, cell.cell}), cellRole);
        group->appendRow(
            {place, new QStandardItem(qtText(cell.gpu)), new QStandardItem(qtText(cell.simulator))});
    }
    m_differences.appendRow(group);
    m_table->setFirstColumnSpanned(group->row(), {}, true);
}

void ComparePage::clear()
{
    m_differences.clear();
    m_verdict->showMessage(
        Tone::Neutral, tr("Runs the same code and inputs on a GPU and on the simulator. They differ where a "
                          "kernel has a race, reads what nothing set, or rounds in another order."));
}

} // namespace warpglass::ui
