#include "ui/pictures/LaunchPage.h"

#include "core/base/Wording.h"
#include "ui/document/Workspace.h"
#include "ui/pictures/LaunchPicture.h"
#include "ui/widgets/Controls.h"

#include <QSpinBox>

namespace warpglass::ui {

LaunchPage::LaunchPage(Workspace &workspace)
    : LaunchPage(workspace, new LaunchPicture)
{}

LaunchPage::LaunchPage(Workspace &workspace, LaunchPicture *picture)
    : PicturePage(workspace, picture, "threads.png")
    , m_launch(picture)
    , m_block(addNumberField(tr("Block")))
    , m_thread(addNumberField(tr("Thread")))
{
    connect(picture, &LaunchPicture::threadPicked, this, &LaunchPage::pickThread);
    for (const QSpinBox *field : {m_block, m_thread}) {
        connect(field, &QSpinBox::valueChanged, this, [this] {
            pickThread({static_cast<std::uint64_t>(m_block->value()),
                        static_cast<std::uint32_t>(m_thread->value())});
        });
    }
}

PicturePage::Coverage LaunchPage::takeTrace()
{
    LaunchMap map(trace());
    Coverage coverage;
    if (map.blocks().empty()) {
        coverage.whyEmpty = tr("No thread started.");
    } else if (trace()->warpsAreCut) {
        coverage.cut = tr("The trace stops at %1: it has %2 of the %3.")
                           .arg(qtText(countText(trace()->started.size(), "warp")),
                                qtText(groupedText(map.blocks().size())),
                                qtText(countText(trace()->grid.volume(), "block")));
    }
    m_launch->setLaunch(std::move(map), kernelName());
    return coverage;
}

void LaunchPage::followSelection()
{
    const std::optional<ThreadId> picked = pickedThread();
    m_launch->showThread(picked);
    showNumber(*m_block, m_launch->openBlock(), trace()->grid.volume());
    showNumber(*m_thread, picked ? picked->thread : 0, trace()->block.volume());
}

QString LaunchPage::kernelName() const
{
    const std::vector<KernelInfo> &kernels = m_workspace.runs.record()->compilation->kernels;
    const auto kernel = std::ranges::find(kernels, trace()->symbol, &KernelInfo::symbol);
    return qtText(kernel == kernels.end() ? trace()->symbol : kernel->name);
}

} // namespace warpglass::ui
