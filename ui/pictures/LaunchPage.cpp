#include "ui/pictures/LaunchPage.h"

#include "core/base/Wording.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QSpinBox>

namespace warpglass::ui {

LaunchPage::LaunchPage(Workspace &workspace)
    : PicturePage(workspace, new LaunchPicture(tr("Picture of the launch")), "threads.png")
    , m_launch(static_cast<LaunchPicture *>(picture()))
    , m_block(addNumberField(tr("Block")))
    , m_thread(addNumberField(tr("Thread")))
{
    const auto pick = [this](std::optional<ThreadId> thread) {
        if (thread) {
            pickThread(*thread);
        }
    };
    connect(m_launch, &Picture::pressed, this,
            [this, pick](const QPointF &point) { pick(m_launch->drawing().threadAt(point)); });
    connect(m_launch, &Picture::stepped, this,
            [this, pick](int right, int down) { pick(m_launch->drawing().neighbour(right, down)); });
    for (const QSpinBox *field : {m_block, m_thread}) {
        connect(field, &QSpinBox::valueChanged, this, [this] {
            pickThread({static_cast<std::uint64_t>(m_block->value()),
                        static_cast<std::uint32_t>(m_thread->value())});
        });
    }
}

PicturePage::Coverage LaunchPage::takeTrace()
{
    pictures::LaunchMap map(trace());
    Coverage coverage;
    if (map.blocks().empty()) {
        coverage.whyEmpty = tr("No thread started.");
    } else if (trace()->warpsAreCut) {
        coverage.cut = tr("The trace stops at %1: it has %2 of the %3.")
                           .arg(qtText(countText(trace()->started.size(), "warp")),
                                qtText(groupedText(map.blocks().size())),
                                qtText(countText(trace()->grid.volume(), "block")));
    }
    m_launch->drawing().setLaunch(std::move(map), kernelName(*trace()));
    return coverage;
}

void LaunchPage::followSelection()
{
    const std::optional<ThreadId> picked = pickedThread();
    m_launch->drawing().showThread(picked);
    m_launch->refresh();
    showNumber(*m_block, m_launch->drawing().openBlock(), trace()->grid.volume());
    showNumber(*m_thread, picked ? picked->thread : 0, trace()->block.volume());
}

} // namespace warpglass::ui
