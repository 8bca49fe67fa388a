#pragma once

#include "core/client/DebugService.h"
#include "ui/backend/Task.h"

#include <set>

namespace warpglass::ui {

class Document;
class Selection;
class RunController;

/// Who wrote the picked cell of the last run's results, and what that thread had read.
///
/// It follows the selection, and stays while the user looks at buffers that the run left alone.
class CellExplanation : public QObject
{
    Q_OBJECT

public:
    CellExplanation(Document &document, RunController &runs, Selection &selection);

    /// Empty while no result is picked.
    const std::optional<NamedElement> &element() const { return m_element; }

    /// Empty until it has been found.
    const std::optional<Result<Explanation>> &explanation() const { return m_explanation; }
    bool isBusy() const { return m_finding.isBusy(); }

    /// A large job is not run again for a mere click, but only after this.
    void find();
    void stop() { m_finding.stop(); }

    /// The elements of a buffer that the writer had read.
    const std::set<std::uint64_t> &readsIn(const std::string &buffer) const;

    /// Picks the first of them, and keeps the explanation.
    void showReadsIn(const std::string &buffer);

signals:
    void changed();

private:
    void followSelection();
    void followRecord();
    bool canExplain(const NamedElement &element) const;
    void explain(const NamedElement &element);
    void take(Result<Explanation> explanation);
    void clear();

    RunController &m_runs;
    Selection &m_selection;
    std::optional<NamedElement> m_element;
    std::optional<Result<Explanation>> m_explanation;
    std::map<std::string, std::set<std::uint64_t>> m_reads;
    bool m_isShowingReads = false;
    client::DebugService m_service;
    Task m_finding;
};

} // namespace warpglass::ui
