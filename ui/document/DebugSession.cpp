#include "ui/document/DebugSession.h"

#include "ui/document/RunController.h"
#include "ui/document/Selection.h"

namespace warpglass::ui {
namespace {

/// A key that is held down must not leave steps to be made long after it is let go.
constexpr std::size_t mostWaitingMoves = 8;

/// Comparing more would hold up the window.
constexpr std::size_t mostComparedBytes = 64 << 20;

/// Of several of these in a row, only the last matters.
bool isAbsolute(const Move &move)
{
    return std::holds_alternative<moves::ToMoment>(move) || std::holds_alternative<moves::Stay>(move);
}

} // namespace

DebugSession::DebugSession(Document &document, experiment::Runner &runner, RunController &runs,
                           Selection &selection)
    : m_document(document)
    , m_runner(runner)
    , m_runs(runs)
    , m_selection(selection)
    , m_breakpoints(document)
{
    m_watch.setInterval(std::chrono::milliseconds(500));
    connect(&m_watch, &QTimer::timeout, this, &DebugSession::checkWorker);
    connect(&document, &Document::replaced, this, &DebugSession::end);
    connect(&document, &Document::changed, this, &DebugSession::followDocument);
    connect(&selection, &Selection::launchPicked, this, &DebugSession::followLaunch);
    connect(this, &DebugSession::activeChanged, this, &DebugSession::stateChanged);
    connect(this, &DebugSession::stopped, this, &DebugSession::stateChanged);
}

void DebugSession::perform(Move move)
{
    if (!m_moves.empty() && isAbsolute(move) && m_moves.back().index() == move.index()) {
        m_moves.pop_back();
    }
    if (m_moves.size() < mostWaitingMoves) {
        m_moves.push_back(std::move(move));
    }
    if (!m_isActive) {
        start();
    } else if (!isBusy()) {
        performNext();
    }
}

void DebugSession::debugCell(const NamedElement &element)
{
    const Buffer &result = *m_runs.result(element.buffer);
    perform(moves::ToLastWrite{element, {result.at(element.index), result.at(element.index + 1)}});
}

void DebugSession::pause()
{
    m_moves.clear();
    if (m_stop) {
        m_moving.stop();
    } else {
        end();
    }
}

void DebugSession::end()
{
    if (!std::exchange(m_isActive, false)) {
        return;
    }
    m_watch.stop();
    m_checking.abandon();
    m_moving.abandon();
    m_service.end();
    m_moves.clear();
    m_stop.reset();
    m_earlierStop.reset();
    m_job.reset();
    m_refusal.reset();
    m_disagreement.clear();
    emit activeChanged();
}

void DebugSession::start()
{
    m_isActive = true;
    m_experiment = m_document.experiment();
    const std::optional<Job> ran = m_runs.isRecordCurrent() ? m_runs.record()->job : std::nullopt;
    m_moving.await(
        [&](const std::stop_token &stop) { return debugJobFor(m_runner, m_experiment, ran, stop); },
        [this](Result<experiment::DebugJob> job) { takeJob(std::move(job)); });
    emit activeChanged();
}

void DebugSession::takeJob(Result<experiment::DebugJob> job)
{
    if (!job) {
        interrupt(job.error());
        return;
    }
    m_job = std::move(*job);
    m_moving.await(
        [&](const std::stop_token &stop) { return m_service.start(m_job->job, m_job->files, stop); },
        [this](const Result<> &started) {
            if (started) {
                m_watch.start();
                performNext();
            } else {
                interrupt(started.error());
            }
        });
}

void DebugSession::performNext()
{
    if (m_moves.empty()) {
        return;
    }
    const bool hasMoved = !std::holds_alternative<moves::Stay>(m_moves.front());
    m_frame = hasMoved ? 0 : m_frame;
    const DebugCommand command{std::move(m_moves.front()), m_breakpoints.all(), m_breakpoints.watchpoints(),
                               m_frame, m_expanded};
    m_moves.pop_front();
    m_moving.await([&](const std::stop_token &stop) { return m_service.perform(command, stop); },
                   [this, hasMoved](Result<client::DebugStop> stop) { takeStop(std::move(stop), hasMoved); });
    emit stateChanged();
}

void DebugSession::takeStop(Result<client::DebugStop> stop, bool hasMoved)
{
    if (!stop && (stop.error().code == ErrorCode::WorkerLost || !m_stop)) {
        interrupt(stop.error());
        return;
    }
    m_refusal.reset();
    if (!stop) {
        m_moves.clear();
        m_refusal = stop.error();
        emit stateChanged();
        return;
    }
    const bool isElsewhere = hasMoved || !m_stop || m_stop->view.frame != stop->view.frame;
    if (m_stop && m_stop->view.now != stop->view.now) {
        m_earlierStop = std::move(m_stop);
    }
    m_stop = std::move(*stop);
    compareWithRun();
    const DebugView &view = m_stop->view;
    m_selection.pickLaunch(view.launch.index);
    m_selection.pickChildGrid(view.launch.child);
    m_selection.pickThread(coordinatesOf(view.picked, view.shape));
    if (isElsewhere && view.location) {
        m_selection.pickLine(view.location);
    }
    performNext();
    emit stopped();
}

void DebugSession::compareWithRun()
{
    QStringList differing;
    for (const Buffer &buffer : m_stop->buffers) {
        const Buffer *result =
            m_stop->view.hasEnded && m_runs.isRecordCurrent() ? m_runs.result(buffer.name) : nullptr;
        if (result != nullptr && buffer.bytes().size() <= mostComparedBytes
            && buffer.element.kind != TypeKind::Pointer
            && !std::ranges::equal(buffer.bytes(), result->bytes())) {
            differing.append(QString::fromStdString(buffer.name));
        }
    }
    m_disagreement = differing.isEmpty()
                         ? QString()
                         : tr("The last run left other values in %1. The debugger's unoptimised build "
                              "rounds differently, and threads may take other turns.")
                               .arg(differing.join(", "));
}

std::string DebugSession::instruction() const
{
    const int line = m_stop ? m_stop->view.ptxLine : 0;
    std::size_t begin = 0;
    for (int passed = 1; passed < line; ++passed) {
        begin = m_job->job.image.ptx.find('\n', begin) + 1;
    }
    return line == 0 ? std::string()
                     : m_job->job.image.ptx.substr(begin, m_job->job.image.ptx.find(';', begin) - begin);
}

void DebugSession::pickLane(int lane)
{
    const ThreadId picked = m_stop->view.picked;
    perform(moves::ToThread{{picked.block, picked.warp() * lanesPerWarp + lane}});
}

void DebugSession::showFrame(std::uint32_t frame)
{
    m_frame = frame;
    perform(moves::Stay());
}

void DebugSession::toggleExpanded(const std::string &path)
{
    if (std::erase(m_expanded, path) == 0) {
        m_expanded.push_back(path);
    }
    perform(moves::Stay());
}

/// Saving under another name is no change.
void DebugSession::followDocument()
{
    if (!m_isActive) {
        return;
    }
    const experiment::Experiment &now = m_document.experiment();
    m_experiment.source.path = now.source.path;
    if (m_experiment != now) {
        interrupt({ErrorCode::Stopped, m_experiment.source != now.source
                                           ? "The source has changed."
                                           : "The launch or its values have changed."});
    }
}

void DebugSession::followLaunch()
{
    const auto launch = static_cast<std::uint32_t>(m_selection.launch());
    if (m_stop && m_stop->view.launch.index != launch) {
        perform(moves::Begin{launch});
    }
}

void DebugSession::checkWorker()
{
    if (isBusy() || m_checking.isBusy()) {
        return;
    }
    m_checking.await([this](const std::stop_token &) { return m_service.checkWorker(); },
                     [this](const Result<> &isThere) {
                         if (!isThere) {
                             interrupt(isThere.error());
                         }
                     });
}

void DebugSession::interrupt(const Error &why)
{
    end();
    emit interrupted(why);
}

} // namespace warpglass::ui
