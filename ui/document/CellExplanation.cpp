#include "ui/document/CellExplanation.h"

#include "ui/document/RunController.h"
#include "ui/document/Selection.h"

#include <QScopedValueRollback>

namespace warpglass::ui {
namespace {

/// A GPU gets through thousands of times what the simulator does.
bool isQuickToRepeat(const experiment::RunRecord &report)
{
    constexpr double simulatedMilliseconds = 1000;
    constexpr double realMilliseconds = 0.25;
    return report.outcome->milliseconds
           < (report.device->id.isSimulator() ? simulatedMilliseconds : realMilliseconds);
}

} // namespace

CellExplanation::CellExplanation(Document &document, RunController &runs, Selection &selection)
    : m_runs(runs)
    , m_selection(selection)
{
    connect(&selection, &Selection::cellPicked, this, &CellExplanation::followSelection);
    connect(&runs, &RunController::recorded, this, &CellExplanation::followRecord);
    connect(&document, &Document::changed, this, [this] {
        if (m_element && !m_runs.isRecordCurrent()) {
            clear();
        }
    });
}

void CellExplanation::followSelection()
{
    const std::optional<BufferCell> &cell = m_selection.cell();
    if (m_isShowingReads || !cell || !canExplain({cell->buffer, cell->cell.element})) {
        return;
    }
    const NamedElement element{cell->buffer, cell->cell.element};
    const Buffer *result = m_runs.result(cell->buffer);
    const Buffer &input = m_runs.inputOf(*result);
    const auto bytesIn = [&](const Buffer &buffer) {
        return std::span(buffer.at(element.index), buffer.element.size);
    };
    const bool isSource =
        m_reads.contains(element.buffer) && std::ranges::equal(bytesIn(input), bytesIn(*result));
    if (element != m_element && !isSource && !input.element.isConst) {
        explain(element);
    }
}

/// Another run of the same experiment keeps the element, whatever is picked by now.
void CellExplanation::followRecord()
{
    const std::optional<NamedElement> earlier = m_element;
    clear();
    if (earlier && canExplain(*earlier)) {
        explain(*earlier);
    } else {
        followSelection();
    }
}

bool CellExplanation::canExplain(const NamedElement &element) const
{
    const Buffer *result = m_runs.isRecordCurrent() ? m_runs.result(element.buffer) : nullptr;
    return result != nullptr && element.index < result->count()
           && m_runs.record()->outcome->end != LaunchEnd::Halted;
}

void CellExplanation::explain(const NamedElement &element)
{
    clear();
    m_element = element;
    if (isQuickToRepeat(*m_runs.record())) {
        find();
    }
    emit changed();
}

void CellExplanation::find()
{
    m_explanation.reset();
    m_finding.await(
        [this](const std::stop_token &stop) {
            return m_service.explain(*m_runs.record()->job, *m_element, stop);
        },
        [this](Result<Explanation> explanation) { take(std::move(explanation)); });
    emit changed();
}

void CellExplanation::take(Result<Explanation> explanation)
{
    if (explanation) {
        for (const Explanation::Read &read : explanation->reads) {
            m_reads[read.element.buffer].insert(read.element.index);
        }
    }
    m_explanation = std::move(explanation);
    emit changed();
}

const std::set<std::uint64_t> &CellExplanation::readsIn(const std::string &buffer) const
{
    static const std::set<std::uint64_t> none;
    const auto found = m_reads.find(buffer);
    return found != m_reads.end() ? found->second : none;
}

void CellExplanation::showReadsIn(const std::string &buffer)
{
    const QScopedValueRollback guard(m_isShowingReads, true);
    m_selection.pickCell(BufferCell{buffer, {*m_reads.at(buffer).begin()}});
}

void CellExplanation::clear()
{
    m_finding.abandon();
    m_explanation.reset();
    m_reads.clear();
    if (std::exchange(m_element, std::nullopt)) {
        emit changed();
    }
}

} // namespace warpglass::ui
