#include "ui/pictures/AccessPage.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QSpinBox>

namespace warpglass::ui {

AccessPage::AccessPage(Workspace &workspace)
    : PicturePage(workspace, new AccessPicture(tr("Picture of a warp's access")), "access.png")
    , m_access(static_cast<AccessPicture *>(picture()))
    , m_sites(shrinkingComboBox(tr("Access"), 8))
{
    addControl(m_sites, 1);
    m_block = addNumberField(tr("Block"));
    m_warp = addNumberField(tr("Warp"));

    connect(m_access, &Picture::pressed, this, [this](const QPointF &point) {
        if (const std::optional<std::uint32_t> lane = m_access->drawing().laneAt(point)) {
            pickLane(*lane);
        }
    });
    connect(m_access, &Picture::stepped, this,
            [this](int right, int down) { pickLane(m_access->drawing().neighbour(right, down)); });
    connect(m_sites, &QComboBox::activated, this, [this] {
        if (chosenSite().location) {
            selection().pickLine(chosenSite().location);
        }
        followSelection();
    });
    for (const QSpinBox *field : {m_block, m_warp}) {
        connect(field, &QSpinBox::valueChanged, this, [this] {
            const std::uint32_t lane = pickedThread().value_or(ThreadId()).lane();
            pickThread({static_cast<std::uint64_t>(m_block->value()), m_warp->value() * lanesPerWarp + lane});
        });
    }
}

PicturePage::Coverage AccessPage::takeTrace()
{
    m_sites->clear();
    m_worst = mapped(trace()->worstAccesses, [](const TracedAccess &access) { return &access; });
    if (m_worst.empty()) {
        return {tr("The launch touched neither global nor shared memory.")};
    }
    std::ranges::sort(m_worst, {},
                      [](const TracedAccess *access) { return std::pair(access->location, access->site); });
    QStringList texts;
    QHash<QString, int> repeats;
    for (const TracedAccess *access : m_worst) {
        const QString text = pictures::siteText(*access);
        const int repeat = ++repeats[text];
        texts += repeat == 1 ? text : tr("%1 (%2)").arg(text, QString::number(repeat));
    }
    m_sites->addItems(texts);
    chooseWorstSite(std::nullopt);
    m_followedLine = {};
    if (!trace()->accessesAreCut) {
        return {};
    }
    return {.cut = tr("The trace stops at %1 accesses, but has each line's worst.")
                       .arg(qtText(groupedText(trace()->accesses.size())))};
}

void AccessPage::followSelection()
{
    const SourceLocation &line = selection().location();
    if (std::exchange(m_followedLine, line) != line && chosenSite().location != line) {
        chooseWorstSite(line);
    }
    const std::optional<ThreadId> picked = pickedThread();
    const TracedAccess *own = picked ? pictures::accessOf(*trace(), chosenSite(), *picked) : nullptr;
    const TracedAccess &shown = own ? *own : chosenSite();
    const pictures::AccessMap map(shown);
    m_access->drawing().showAccess(map, trace()->grid, own ? std::optional(picked->lane()) : std::nullopt,
                                   own ? laneText(map, picked->lane()) : whyAnotherWarp());
    m_access->refresh();
    showNumber(*m_block, picked ? picked->block : shown.block, trace()->grid.volume());
    showNumber(*m_warp, picked ? picked->warp() : shown.warp, pictures::warpsPerBlock(*trace()));
}

const TracedAccess &AccessPage::chosenSite() const
{
    return *m_worst[m_sites->currentIndex()];
}

/// Of one line, or of all. A line without an access leaves the choice as it is.
void AccessPage::chooseWorstSite(const std::optional<SourceLocation> &line)
{
    const TracedAccess *worst = nullptr;
    for (int index = 0; index < std::ssize(m_worst); ++index) {
        const TracedAccess &access = *m_worst[index];
        if (line.value_or(access.location) == access.location
            && (!worst || pictures::isMoreWasteful(access, *worst))) {
            worst = &access;
            m_sites->setCurrentIndex(index);
        }
    }
}

QString AccessPage::whyAnotherWarp() const
{
    if (!pickedThread()) {
        return tr("No warp did worse here. Pick a lane to follow it.");
    }
    return trace()->accessesAreCut
               ? tr("The trace has no such access of the picked warp, so this is the worst.")
               : tr("The picked warp made no such access, so this is the worst.");
}

QString AccessPage::laneText(const pictures::AccessMap &map, std::uint32_t lane) const
{
    const TracedAccess &access = map.access();
    const QString who = tr("Lane %1 is thread %2")
                            .arg(lane)
                            .arg(pictures::indexText(trace()->block, access.warp * lanesPerWarp + lane));
    const std::optional<std::size_t> row = map.rowOf(lane);
    if (!row) {
        return tr("%1, which took no part.").arg(who);
    }
    QString what = qtText(access.buffer);
    if (const std::optional<std::uint64_t> element = map.elementAt(access.offsets[lane])) {
        const auto shape = access.isShared
                               ? std::vector<std::size_t>(access.extents.begin(), access.extents.end())
                               : shapeOf(access.buffer);
        what = qtText(cellText(access.buffer, {*element}, shape));
    }
    return tr("%1. It asks for %2, in %3 %4.")
        .arg(who, what, access.isShared ? tr("bank") : tr("sector"),
             QString::number(map.rows()[*row].number));
}

void AccessPage::pickLane(std::uint32_t lane)
{
    const pictures::AccessMap map = m_access->drawing().map();
    const TracedAccess &access = map.access();
    pickThread({access.block, access.warp * lanesPerWarp + lane});
    if (access.isShared || !map.rowOf(lane) || shapeOf(access.buffer).empty()) {
        return;
    }
    if (const std::optional<std::uint64_t> element = map.elementAt(access.offsets[lane])) {
        selection().pickCell(BufferCell{access.buffer, {*element}});
    }
}

} // namespace warpglass::ui
