#include "ui/document/Document.h"

#include "core/experiment/files/ExperimentFile.h"

#include <QElapsedTimer>

#include <filesystem>
#include <ranges>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

enum CommandId { NeverMerges = -1, SourceTyping, FieldTyping };

constexpr qint64 typingPauseMilliseconds = 700;

using AllEdits = decltype(Experiment::edits);

/// The cell edits of `edits` that `other` does not have.
AllEdits editsMissingFrom(const AllEdits &other, const AllEdits &edits)
{
    AllEdits missing;
    for (const auto &[buffer, cells] : edits) {
        if (const auto found = other.find(buffer); found == other.end()) {
            missing[buffer] = cells;
        } else {
            CellEdits &into = missing[buffer];
            std::ranges::set_difference(cells, found->second, std::inserter(into, into.end()));
        }
    }
    return missing;
}

} // namespace

class Document::SpliceCommand : public QUndoCommand
{
public:
    SpliceCommand(Document &document, Splice splice)
        : QUndoCommand(Document::tr("Typing"))
        , m_document(document)
        , m_splices{std::move(splice)}
    {
        m_sinceLast.start();
    }

    int id() const override { return SourceTyping; }

    bool mergeWith(const QUndoCommand *later) override
    {
        if (m_sinceLast.restart() > typingPauseMilliseconds) {
            return false;
        }
        m_splices.push_back(static_cast<const SpliceCommand *>(later)->m_splices.front());
        return true;
    }

    void redo() override
    {
        for (const Splice &splice : m_splices) {
            apply(splice);
        }
        m_document.announce();
    }

    void undo() override
    {
        for (const Splice &splice : m_splices | std::views::reverse) {
            apply({splice.position, splice.inserted, splice.removed});
        }
        m_document.announce();
    }

private:
    void apply(const Splice &splice)
    {
        m_document.m_experiment.source.text.replace(splice.position, splice.removed.size(), splice.inserted);
        emit m_document.sourceSpliced(splice);
    }

    Document &m_document;
    std::vector<Splice> m_splices;
    QElapsedTimer m_sinceLast;
};

/// Holds the experiment before and after, less its source and less the cell edits that both have.
class Document::ChangeCommand : public QUndoCommand
{
public:
    ChangeCommand(Document &document, const QString &label, const Experiment &after, bool isKeystroke)
        : QUndoCommand(label)
        , m_document(document)
        , m_isKeystroke(isKeystroke)
        , m_steps{{whatDiffers(document.m_experiment, after), whatDiffers(after, document.m_experiment)}}
    {}

    int id() const override { return m_isKeystroke ? FieldTyping : NeverMerges; }

    bool mergeWith(const QUndoCommand *later) override
    {
        if (later->text() != text()) {
            return false;
        }
        m_steps.push_back(static_cast<const ChangeCommand *>(later)->m_steps.front());
        return true;
    }

    void redo() override
    {
        for (const Step &step : m_steps) {
            move(step.before, step.after);
        }
        m_document.announce();
    }

    void undo() override
    {
        for (const Step &step : m_steps | std::views::reverse) {
            move(step.after, step.before);
        }
        m_document.announce();
    }

private:
    struct Step
    {
        Experiment before;
        Experiment after;
    };

    static Experiment whatDiffers(const Experiment &experiment, const Experiment &other)
    {
        Experiment part = experiment;
        std::string().swap(part.source.text);
        part.unsavedHeaders.clear();
        part.edits = editsMissingFrom(other.edits, experiment.edits);
        return part;
    }

    void move(const Experiment &from, const Experiment &to)
    {
        Experiment &current = m_document.m_experiment;
        Experiment next = to;
        next.source = std::move(current.source);
        next.dataFolder = current.dataFolder;
        next.unsavedHeaders = std::move(current.unsavedHeaders);
        for (const auto &[buffer, cells] : from.edits) {
            for (const auto &[cell, value] : cells) {
                current.edits[buffer].erase(cell);
            }
        }
        for (auto &[buffer, cells] : current.edits) {
            cells.merge(next.edits[buffer]);
            next.edits[buffer] = std::move(cells);
        }
        std::erase_if(next.edits, [](const auto &entry) { return entry.second.empty(); });
        current = std::move(next);
    }

    Document &m_document;
    bool m_isKeystroke;
    std::vector<Step> m_steps;
};

Document::Document()
{
    m_experiment.launches.resize(1);
}

void Document::replace(Experiment experiment)
{
    experiment.unsavedHeaders = std::move(m_experiment.unsavedHeaders);
    m_experiment = std::move(experiment);
    if (m_experiment.launches.empty()) {
        m_experiment.launches.resize(1);
    }
    m_history.clear();
    emit replaced();
    announce();
}

void Document::spliceSource(Splice splice)
{
    m_history.push(new SpliceCommand(*this, std::move(splice)));
    emit typed();
}

void Document::change(const QString &label, const Change &apply)
{
    push(label, apply, false);
}

void Document::type(const QString &label, const Change &apply)
{
    push(label, apply, true);
    emit typed();
}

void Document::setSourcePath(const std::string &path)
{
    if (std::exchange(m_experiment.source.path, path) == path) {
        return;
    }
    // From now on data files are looked for beside the source, unless that would lose some that are named.
    Experiment moved = m_experiment;
    moved.dataFolder = std::filesystem::path(path).parent_path().string();
    const std::string anchor = experiment::experimentPathFor(path);
    if (experimentText(moved, anchor) == experimentText(m_experiment, anchor)) {
        m_experiment = std::move(moved);
    }
    emit changed();
}

void Document::setUnsavedHeaders(std::vector<SourceFile> headers)
{
    if (headers != m_experiment.unsavedHeaders) {
        m_experiment.unsavedHeaders = std::move(headers);
        emit changed();
        emit typed();
    }
}

void Document::push(const QString &label, const Change &apply, bool isKeystroke)
{
    Experiment after = m_experiment;
    apply(after);
    after.unsavedHeaders = m_experiment.unsavedHeaders;
    if (after != m_experiment) {
        m_history.push(new ChangeCommand(*this, label, after, isKeystroke));
    }
}

void Document::announce()
{
    ++m_revision;
    emit changed();
}

} // namespace warpglass::ui
