#pragma once

#include "core/experiment/program/ProgramRun.h"
#include "ui/backend/Task.h"
#include "ui/document/Document.h"
#include "ui/document/Trust.h"

#include <QTimer>

namespace warpglass::ui {

class Backend;

/// Runs the document as a whole program, and keeps the record of the last run. Host code can do anything, so
/// it runs only when run() is called. No call waits.
class ProgramController : public QObject
{
    Q_OBJECT

public:
    /// What the user has typed, which is split as a shell would.
    struct Words
    {
        QString arguments;
        QString nvccFlags;

        bool operator==(const Words &) const = default;
    };

    ProgramController(const Document &document, Backend &backend, Trust &trust);

    /// nvcc reads headers from the disk. So each run begins with `save`, which calls back once they are
    /// there.
    void setHeaderSaver(std::function<void(const std::function<void()> &)> save)
    {
        m_saveHeaders = std::move(save);
    }

    const Words &words() const { return m_words; }
    void setWords(Words words);

    /// `wantedLaunch` is kept whatever it takes.
    void run(const DeviceId &device, bool checks, std::optional<std::uint32_t> wantedLaunch = {});
    void stop() { m_running.stop(); }
    bool isRunning() const { return m_running.isBusy(); }

    /// Sends text to the running program's input.
    void type(const QString &text);

    /// Null until there is one.
    const std::shared_ptr<const experiment::RunRecord> &record() const { return m_record; }

    /// Whether the source, the options and the words are still what it ran.
    bool isRecordCurrent() const;

    /// The work that saves a launch which the record has kept, and gives the path of that experiment.
    std::function<Result<std::string>(const Progress &)> launchSaver(std::uint32_t launch) const;

signals:
    void started();
    void printed(const QString &text);
    void recorded();
    void wordsChanged();
    void progressed(const QString &what, int progress);

private:
    struct TerminalBuffers;

    /// All that decides what is built and how it is called.
    struct Inputs
    {
        SourceFile source;
        CompileOptions options;
        Words words;
        std::vector<SourceFile> headers;

        bool operator==(const Inputs &) const = default;
    };

    Inputs inputs() const;
    Result<experiment::ProgramRequest> requestFor(const Inputs &wanted);
    void start(const DeviceId &device, bool checks, std::optional<std::uint32_t> wantedLaunch,
               const std::optional<platform::Isolation> &isolation);
    void passOutputOn();
    void reset();

    const Document &m_document;
    Backend &m_backend;
    Trust &m_trust;
    std::function<void(const std::function<void()> &)> m_saveHeaders = [](const auto &then) { then(); };
    Words m_words;
    std::shared_ptr<platform::ScratchFolder> m_folder; ///< Has a copy of the editor's text, for nvcc.
    std::string m_builtPath;
    Inputs m_recorded;
    std::shared_ptr<const experiment::RunRecord> m_record;
    std::shared_ptr<TerminalBuffers> m_terminal;
    QTimer m_outputTimer;
    QThreadPool m_pool;
    Task m_running{&m_pool};
};

} // namespace warpglass::ui
