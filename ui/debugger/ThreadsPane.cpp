#include "ui/debugger/ThreadsPane.h"

#include "ui/debugger/MemoryPane.h"
#include "ui/debugger/TileStrip.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QSpinBox>

namespace warpglass::ui {
namespace {

QLayout *headed(const QString &heading, QWidget *beside)
{
    return boxRow({headingLabel(heading), {beside, 1}}, 8);
}

} // namespace

ThreadsPane::ThreadsPane(Workspace &workspace)
    : m_debugging(workspace.debugging())
    , m_thread(new ElidedLabel)
    , m_warps(new TileStrip(tr("Warp")))
    , m_lanes(new TileStrip(tr("Lane")))
    , m_warpSummary(new ElidedLabel)
    , m_laneSummary(new ElidedLabel)
    , m_calls(named<QListWidget>(tr("Call stack")))
    , m_instruction(new ElidedLabel)
{
    m_warps->setAccessibleName(tr("Warps"));
    m_lanes->setAccessibleName(tr("Lanes"));
    m_calls->setFrameShape(QFrame::NoFrame);
    m_calls->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_instruction->setFont(codeFont());
    setFocusProxy(m_lanes);

    setLayout(boxColumn({createBlockPicker(),
                         headed(tr("Warps"), m_warpSummary),
                         m_warps,
                         headed(tr("Lanes"), m_laneSummary),
                         m_lanes,
                         headed(tr("PTX"), m_instruction),
                         headingLabel(tr("Call stack")),
                         m_calls,
                         {new MemoryPane(m_debugging), 1}},
                        4));
    layout()->setContentsMargins(8, 6, 8, 4);

    connect(m_warps, &TileStrip::picked, this, &ThreadsPane::pickWarp);
    connect(m_lanes, &TileStrip::picked, &m_debugging, &DebugSession::pickLane);
    connect(m_calls, &QListWidget::currentRowChanged, &m_debugging, &DebugSession::showFrame);
    connect(&m_debugging, &DebugSession::stopped, this, &ThreadsPane::refresh);
    connect(&m_debugging, &DebugSession::activeChanged, this, &ThreadsPane::refresh);
}

QLayout *ThreadsPane::createBlockPicker()
{
    QBoxLayout *row = boxRow({headingLabel(tr("Block"))});
    for (std::size_t axis = 0; axis < m_block.size(); ++axis) {
        const QString name(QChar("xyz"[axis]));
        m_block[axis] = named<QSpinBox>(tr("Block %1").arg(name));
        m_block[axis]->setPrefix(name + ' ');
        m_block[axis]->setKeyboardTracking(false);
        connect(m_block[axis], &QSpinBox::valueChanged, this, &ThreadsPane::pickBlock);
        row->addWidget(m_block[axis]);
    }
    m_thread->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(m_thread, 1);
    return row;
}

void ThreadsPane::refresh()
{
    setEnabled(m_debugging.stop() != nullptr);
    if (!isEnabled()) {
        m_warps->setTiles({}, 0);
        m_lanes->setTiles({}, 0);
    } else {
        showBlock();
    }
    m_warpSummary->setText(m_warps->summary());
    m_laneSummary->setText(m_lanes->summary());
    m_instruction->setText(qtText(m_debugging.instruction()).simplified());
    showCalls();
}

void ThreadsPane::showBlock()
{
    const DebugView &view = m_debugging.stop()->view;
    const Dim3 grid = view.shape.grid;
    const Index3 block = indexAt(grid, view.picked.block);
    for (std::size_t axis = 0; axis < m_block.size() && !m_debugging.isBusy(); ++axis) {
        const QSignalBlocker quiet(m_block[axis]);
        m_block[axis]->setMaximum(static_cast<int>(std::array{grid.x, grid.y, grid.z}[axis] - 1));
        m_block[axis]->setValue(static_cast<int>(std::array{block.x, block.y, block.z}[axis]));
        m_block[axis]->setVisible(axis == 0 || m_block[axis]->maximum() > 0);
    }
    m_thread->setText(tr("Thread %1").arg(qtText(toText(indexAt(view.shape.block, view.picked.thread)))));
    std::vector<LaneView> lanes = view.lanes;
    std::erase_if(lanes, [](const LaneView &lane) { return lane.state == LaneState::Absent; });
    m_warps->setTiles(view.warps, static_cast<int>(view.picked.warp()));
    m_lanes->setTiles(std::move(lanes), static_cast<int>(view.picked.lane()));
}

void ThreadsPane::showCalls()
{
    constexpr int fewestRows = 2;
    constexpr int mostRows = 4;
    const QSignalBlocker quiet(m_calls);
    m_calls->clear();
    if (const client::DebugStop *stop = m_debugging.stop()) {
        for (const FrameView &frame : stop->view.frames) {
            m_calls->addItem(tr("%1, %2").arg(qtText(frame.function), qtText(toText(frame.location))));
        }
        m_calls->setCurrentRow(static_cast<int>(stop->view.frame));
    }
    const int rowHeight = std::max(m_calls->sizeHintForRow(0), fontMetrics().height());
    m_calls->setFixedHeight(std::clamp(m_calls->count(), fewestRows, mostRows) * rowHeight + 2);
}

void ThreadsPane::pickBlock()
{
    const DebugView &view = m_debugging.stop()->view;
    const auto along = [this](int axis) { return static_cast<std::uint32_t>(m_block[axis]->value()); };
    m_debugging.perform(
        moves::ToThread{{numberOf(view.shape.grid, {along(0), along(1), along(2)}), view.picked.thread}});
}

void ThreadsPane::pickWarp(int warp)
{
    const DebugView &view = m_debugging.stop()->view;
    m_debugging.perform(moves::ToThread{{view.picked.block, warp * lanesPerWarp}});
}

} // namespace warpglass::ui
