#include "ui/results/PlotPane.h"

#include "ui/document/CellExplanation.h"
#include "ui/document/Workspace.h"
#include "ui/results/Sources.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/Images.h"
#include "ui/widgets/PlotView.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScreen>

namespace warpglass::ui {
namespace {

PlotKind kindThatSuits(const Buffer &buffer)
{
    if (buffer.shape.size() < 2) {
        return PlotKind::Line;
    }
    const std::vector<Column> columns = columnsOf(buffer.element);
    return !columns.empty() && columns.front().scalar == ScalarKind::UInt8 ? PlotKind::Image
                                                                           : PlotKind::HeatMap;
}

/// The first element of the slice that holds `element`, or 0 if the buffer has no slices.
std::size_t sliceStart(const Buffer &buffer, std::size_t element)
{
    const std::size_t slice = buffer.shape.size() == 3 ? buffer.shape[1] * buffer.shape[2] : 0;
    return slice == 0 ? 0 : element - element % slice;
}

auto identityOf(const PlotRequest &request)
{
    const Buffer &shown = request.result ? *request.result : request.input;
    return std::tie(request.kind, request.input.memory, shown.memory, shown.shape, shown.name,
                    request.column.path, request.element);
}

} // namespace

PlotPane::PlotPane(Workspace &workspace)
    : m_workspace(workspace)
    , m_kinds(named<QComboBox>(tr("Kind of plot")))
    , m_view(new PlotView)
{
    m_kinds->addItems({tr("Line"), tr("Histogram"), tr("Heat map"), tr("Image")});
    QToolButton *save = iconButton(Glyph::Save, tr("Save the plot as a PNG image"));

    QBoxLayout *top = boxRow({m_kinds, spacer, save});
    flushColumn(this, {top, {m_view, 1}}, 4);

    connect(m_kinds, &QComboBox::activated, this, [this](int index) {
        m_chosenKind = static_cast<PlotKind>(index);
        showBuffer(m_shown ? m_shown->input.name : std::string());
    });
    connect(save, &QToolButton::clicked, this, &PlotPane::savePicture);
    connect(m_view, &PlotView::elementPicked, this, &PlotPane::pickElement);
    connect(&workspace.document, &Document::replaced, this, [this] { m_chosenKind.reset(); });
}

void PlotPane::showBuffer(const std::string &name)
{
    const std::optional<BufferCell> &picked = m_workspace.selection.cell();
    m_view->markElement(picked && picked->buffer == name ? std::optional(picked->cell.element)
                                                         : std::nullopt);
    m_view->highlightElements(m_workspace.cellExplanation().readsIn(name));
    const std::optional<PlotRequest> request = requestFor(name);
    if (request && m_shown && identityOf(*request) == identityOf(*m_shown)) {
        return;
    }
    m_shown = request;
    setEnabled(request.has_value());
    if (!request) {
        m_plotting.abandon();
        m_view->setPlot({});
        return;
    }
    m_kinds->setCurrentIndex(static_cast<int>(request->kind));
    m_plotting.run([request](const Progress &progress) { return plotFor(*request, progress.stop); },
                   [this](Plot plot) { m_view->setPlot(std::move(plot)); });
}

QSize PlotPane::sizeHint() const
{
    return {std::min(fontMetrics().height() * 22, screen()->availableSize().width() / 4),
            fontMetrics().height() * 12};
}

std::optional<PlotRequest> PlotPane::requestFor(const std::string &name) const
{
    const RunController &runs = m_workspace.runs;
    const Buffer *result = runs.result(name);
    const Buffer *input = m_workspace.builder.input(name);
    if (result && runs.isRecordCurrent()) {
        input = &runs.inputOf(*result);
    } else if (result && input && input->memory != runs.inputOf(*result).memory) {
        result = nullptr; // The new input is of more interest than the old result.
    }
    const std::optional<BufferCell> &picked = m_workspace.selection.cell();
    const Cell cell = picked && picked->buffer == name ? picked->cell : Cell();
    const std::optional<Column> column = input ? columnOf(*input, cell.column) : std::nullopt;
    if (!column) {
        return std::nullopt;
    }
    PlotRequest request{m_chosenKind.value_or(kindThatSuits(*input)), *input, std::nullopt, *column};
    if (result && isNoteworthy(m_workspace, *result)) {
        request.result = *result;
    }
    request.element = request.kind == PlotKind::HeatMap ? sliceStart(*input, cell.element) : 0;
    return request;
}

void PlotPane::pickElement(std::size_t element)
{
    if (m_shown && element < m_shown->input.count()) {
        m_workspace.selection.pickCell(BufferCell{m_shown->input.name, {element, m_shown->column.path}});
    }
}

void PlotPane::savePicture()
{
    askWhereToSave(this, tr("Save Plot"), qtText(m_shown->input.name) + ".png", {tr("PNG image (*.png)")},
                   [this, picture = m_view->picture()](const QString &path) {
                       m_workspace.tasks.start(
                           [picture, path](const Progress &) { return savePng(picture, path); },
                           tr("Saved %1.").arg(path));
                   });
}

} // namespace warpglass::ui
