#include "ui/pictures/MatrixPage.h"

#include "core/data/QtText.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>

namespace warpglass::ui {

MatrixPage::MatrixPage(Workspace &workspace)
    : PicturePage(workspace, new MatrixPicture(tr("Picture of a matrix")), "matrix.png")
    , m_matrix(static_cast<MatrixPicture *>(picture()))
    , m_layouts(shrinkingComboBox(tr("Pictured matrix"), 4))
{
    addControl(m_layouts, 1);
    connect(m_layouts, &QComboBox::activated, this, &MatrixPage::showLayout);
    connect(m_matrix, &Picture::pressed, this,
            [this](const QPointF &point) { pickCell(m_matrix->drawing().cellAt(point)); });
    connect(m_matrix, &Picture::stepped, this,
            [this](int right, int down) { pickCell(m_matrix->drawing().neighbour(right, down)); });
}

PicturePage::Coverage MatrixPage::takeTrace()
{
    m_layouts->clear();
    if (trace()->layouts.empty()) {
        return {tr("This launch has no mma, wgmma or tensor copy.")};
    }
    for (const MatrixLayout &layout : trace()->layouts) {
        m_layouts->addItem(tr("%1, at %2").arg(qtText(layout.name), qtText(toText(layout.location))));
    }
    showLayout(0);
    return {};
}

void MatrixPage::followSelection()
{
    const std::vector<MatrixLayout> &layouts = trace()->layouts;
    const auto picked = std::ranges::find(layouts, selection().location(), &MatrixLayout::location);
    if (picked != layouts.end() && picked->location != layouts.at(m_layouts->currentIndex()).location) {
        showLayout(static_cast<int>(picked - layouts.begin()));
    }
}

void MatrixPage::showLayout(int index)
{
    m_layouts->setCurrentIndex(index);
    m_matrix->drawing().setLayout(trace()->layouts.at(index));
    m_matrix->refresh();
}

void MatrixPage::pickCell(std::optional<std::size_t> cell)
{
    m_matrix->drawing().pick(cell);
    m_matrix->refresh();
}

} // namespace warpglass::ui
