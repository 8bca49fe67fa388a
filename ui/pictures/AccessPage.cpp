#include "ui/pictures/AccessPage.h"

#include "core/base/Wording.h"
#include "ui/pictures/AccessPicture.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QSpinBox>

namespace warpglass::ui {
namespace {

double wasteOf(const TracedAccess &access)
{
    return static_cast<double>(access.cost) / std::max(access.leastCost, 1U);
}

QString siteText(const TracedAccess &access)
{
    QString text = AccessPage::tr("%1: atomic on %2");
    if (access.kind == AccessKind::Read) {
        text = AccessPage::tr("%1: read of %2");
    } else if (access.kind == AccessKind::Write) {
        text = AccessPage::tr("%1: write to %2");
    }
    return text.arg(qtText(capitalised(toText(access.location))), qtText(access.buffer));
}

} // namespace

AccessPage::AccessPage(Workspace &workspace)
    : AccessPage(workspace, new AccessPicture)
{}

AccessPage::AccessPage(Workspace &workspace, AccessPicture *picture)
    : PicturePage(workspace, picture, "access.png")
    , m_access(picture)
    , m_sites(new QComboBox)
{
    m_sites->setAccessibleName(tr("Access"));
    m_sites->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_sites->setMinimumContentsLength(8);
    addControl(m_sites, 1);
    m_block = addNumberField(tr("Block"));
    m_warp = addNumberField(tr("Warp"));

    connect(picture, &AccessPicture::lanePicked, this, &AccessPage::pickLane);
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
    m_worst.clear();
    m_sites->clear();
    for (const TracedAccess &access : trace()->worstAccesses) {
        m_worst.push_back(&access);
    }
    if (m_worst.empty()) {
        return {tr("The launch touched neither global nor shared memory.")};
    }
    std::ranges::sort(m_worst, {},
                      [](const TracedAccess *access) { return std::pair(access->location, access->site); });
    QStringList texts;
    QHash<QString, int> repeats;
    for (const TracedAccess *access : m_worst) {
        const QString text = siteText(*access);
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
    const TracedAccess *own = picked ? accessOf(*trace(), chosenSite(), *picked) : nullptr;
    const TracedAccess &shown = own ? *own : chosenSite();
    const QString whose =
        tr("%1, by warp %2 of block %3")
            .arg(siteText(shown), QString::number(shown.warp), indexText(trace()->grid, shown.block));
    const AccessMap map(shown);
    m_access->showAccess(map, own ? std::optional(picked->lane()) : std::nullopt, whose,
                         own ? laneText(map, picked->lane()) : whyAnotherWarp());
    showNumber(*m_block, picked ? picked->block : shown.block, trace()->grid.volume());
    showNumber(*m_warp, picked ? picked->warp() : shown.warp, warpsPerBlock(*trace()));
}

const TracedAccess &AccessPage::chosenSite() const
{
    return *m_worst[m_sites->currentIndex()];
}

/// Of one line, or of all. A line without an access leaves the choice as it is.
void AccessPage::chooseWorstSite(const std::optional<SourceLocation> &line)
{
    double greatestWaste = -1;
    for (int index = 0; index < std::ssize(m_worst); ++index) {
        const TracedAccess &access = *m_worst[index];
        if (line.value_or(access.location) == access.location && wasteOf(access) > greatestWaste) {
            greatestWaste = wasteOf(access);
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

QString AccessPage::laneText(const AccessMap &map, std::uint32_t lane) const
{
    const TracedAccess &access = map.access();
    const QString who = tr("Lane %1 is thread %2")
                            .arg(lane)
                            .arg(indexText(trace()->block, access.warp * lanesPerWarp + lane));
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
    const AccessMap map = m_access->map();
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
