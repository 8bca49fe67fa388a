#include "ui/pictures/BufferPage.h"

#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>

namespace warpglass::ui {
namespace {

bool hasAny(const std::vector<std::uint32_t> &times)
{
    return std::ranges::any_of(times, [](std::uint32_t count) { return count > 0; });
}

} // namespace

BufferPage::BufferPage(Workspace &workspace)
    : PicturePage(workspace, new BufferPicture(tr("Picture of a buffer")), "buffer.png")
    , m_touches(static_cast<BufferPicture *>(picture()))
    , m_buffers(shrinkingComboBox(tr("Pictured buffer"), 4))
    , m_kinds(named<QComboBox>(tr("Writes or reads")))
    , m_colourings(named<QComboBox>(tr("Colouring")))
{
    m_kinds->addItems({tr("Writes"), tr("Reads")});
    m_colourings->addItems({tr("By block"), tr("By warp"), tr("By thread"), tr("By how often")});
    addControl(m_buffers, 1);
    for (QComboBox *choice : {m_kinds, m_colourings}) {
        addControl(choice);
        connect(choice, &QComboBox::activated, this, &BufferPage::showChoice);
    }
    connect(m_buffers, &QComboBox::activated, this, &BufferPage::turnToBuffer);
    connect(m_touches, &Picture::pressed, this,
            [this](const QPointF &point) { pickElement(m_touches->drawing().elementAt(point)); });
    connect(m_touches, &Picture::stepped, this,
            [this](int right, int down) { pickElement(m_touches->drawing().neighbour(right, down)); });
}

/// Stays with the buffer that was on show, or else turns to the first that was written.
PicturePage::Coverage BufferPage::takeTrace()
{
    const std::vector<BufferAccesses> &buffers = trace()->buffers;
    if (buffers.empty()) {
        return {tr("The launch touched no buffer.")};
    }
    const QString shown = m_buffers->currentText();
    m_buffers->clear();
    for (const BufferAccesses &touches : buffers) {
        m_buffers->addItem(qtText(touches.buffer));
    }
    int index = m_buffers->findText(shown);
    if (index < 0) {
        const auto written = std::ranges::find_if(buffers, hasAny, &BufferAccesses::writes);
        index = written == buffers.end() ? 0 : static_cast<int>(written - buffers.begin());
        m_kinds->setCurrentIndex(static_cast<int>(pictures::AccessDirection::Write));
    }
    turnToBuffer(index);
    if (!trace()->elementsAreCut) {
        return {};
    }
    const std::size_t room = maxTracedElements / (trace()->launch.child == 0 ? 1 : maxTracedChildren);
    return {.cut = tr("The trace stops at %1 of all buffers together, so only their beginnings are drawn.")
                       .arg(qtText(countText(room, "element")))};
}

void BufferPage::followSelection()
{
    const std::optional<BufferCell> &cell = selection().cell();
    const bool isNew = std::exchange(m_followedCell, cell) != cell;
    const int index = cell ? m_buffers->findText(qtText(cell->buffer)) : -1;
    if (isNew && index >= 0 && index != m_buffers->currentIndex()) {
        turnToBuffer(index);
    } else {
        showPicked();
    }
}

/// Turns to reads or to writes too, if the buffer has only the one.
void BufferPage::turnToBuffer(int index)
{
    m_buffers->setCurrentIndex(index);
    const BufferAccesses &touches = trace()->buffers[index];
    if (const bool isWritten = hasAny(touches.writes); isWritten != hasAny(touches.reads)) {
        m_kinds->setCurrentIndex(
            static_cast<int>(isWritten ? pictures::AccessDirection::Write : pictures::AccessDirection::Read));
    }
    showChoice();
}

void BufferPage::showChoice()
{
    pictures::BufferAccessMap map(trace(), m_buffers->currentIndex(),
                                  static_cast<pictures::AccessDirection>(m_kinds->currentIndex()));
    std::vector<std::size_t> shape = shapeOf(map.buffer());
    m_touches->drawing().setTouches(std::move(map), std::move(shape),
                                    static_cast<pictures::Colouring>(m_colourings->currentIndex()));
    showPicked();
}

void BufferPage::showPicked()
{
    const std::optional<BufferCell> &cell = selection().cell();
    const bool isHere = cell && cell->buffer == m_touches->drawing().map().buffer();
    m_touches->drawing().showPicked(isHere ? std::optional(cell->cell.element) : std::nullopt,
                                    pickedThread());
    m_touches->refresh();
}

void BufferPage::pickElement(std::optional<std::size_t> element)
{
    if (!element) {
        return;
    }
    const pictures::BufferAccessMap map = m_touches->drawing().map();
    selection().pickCell(BufferCell{map.buffer(), {*element}});
    if (const std::optional<ThreadId> last = map.lastThreadAt(*element)) {
        pickThread(*last);
    }
}

} // namespace warpglass::ui
