#include "ui/document/ProgramController.h"

#include "core/base/Containers.h"
#include "core/experiment/program/Capture.h"
#include "core/experiment/program/ForeignCode.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Shell.h"
#include "ui/backend/Backend.h"
#include "ui/document/OpenedLaunches.h"

#include <QStringDecoder>

namespace warpglass::ui {

using experiment::RunRecord;

/// Between the thread that watches the program and the window's.
struct ProgramController::TerminalBuffers
{
    std::mutex mutex;
    std::string typed;
    std::string printed;
    QStringDecoder decoder{QStringDecoder::Utf8}; ///< For the window's thread alone.
};

namespace {

/// What the buffers of launches that nobody has asked for may take on the disk.
constexpr std::uint64_t keptLaunchBytes = 256 << 20;

/// A program may print faster than a window can show it. Then only the end is shown.
constexpr std::size_t mostUnshownBytes = 64 << 10;

/// What a sandbox shows to nvcc. An include path of a foreign experiment counts only if it stays in a pack.
std::vector<std::filesystem::path> foreignHeaderFoldersOf(const SourceFile &source,
                                                          const CompileOptions &options)
{
    const std::filesystem::path own = std::filesystem::absolute(source.path).parent_path();
    std::vector folders{own};
    for (const std::string &path : options.includePaths) {
        if (platform::liesWithin(own / path, experiment::packsFolder())) {
            folders.push_back((own / path).lexically_normal());
        }
    }
    return folders;
}

} // namespace

ProgramController::ProgramController(const Document &document, Backend &backend, Trust &trust)
    : m_document(document)
    , m_backend(backend)
    , m_trust(trust)
{
    m_outputTimer.setInterval(30);
    connect(&m_outputTimer, &QTimer::timeout, this, &ProgramController::passOutputOn);
    connect(&document, &Document::replaced, this, &ProgramController::reset);
    connect(&m_running, &Task::progressed, this, &ProgramController::progressed);
}

void ProgramController::setWords(Words words)
{
    if (words != m_words) {
        m_words = std::move(words);
        emit wordsChanged();
    }
}

ProgramController::Inputs ProgramController::inputs() const
{
    return {m_document.experiment().source, m_document.experiment().options, m_words,
            m_document.experiment().unsavedHeaders};
}

bool ProgramController::isRecordCurrent() const
{
    return m_record && m_recorded == inputs();
}

Result<experiment::ProgramRequest> ProgramController::requestFor(const Inputs &wanted)
{
    const auto arguments = platform::splitArguments(wanted.words.arguments.toStdString());
    WARPGLASS_TRY(arguments);
    const auto flags = platform::splitArguments(wanted.words.nvccFlags.toStdString());
    WARPGLASS_TRY(flags);
    if (!m_folder) {
        auto folder = platform::ScratchFolder::create();
        WARPGLASS_TRY(folder);
        m_folder = std::make_shared<platform::ScratchFolder>(std::move(*folder));
    }
    const std::filesystem::path source = std::filesystem::absolute(wanted.source.path);
    m_builtPath = m_folder->path() / source.filename().replace_extension(".cu");
    experiment::ProgramRequest request{.nvccWords = experiment::nvccFlagsFor(wanted.source, wanted.options),
                                       .arguments = *arguments,
                                       .mainSource = m_builtPath,
                                       .folder = source.parent_path()};
    request.nvccWords.insert(request.nvccWords.begin(), {m_builtPath, "-I" + request.folder.string()});
    appendTo(request.nvccWords, *flags);
    request.route = platform::StreamRoute::Terminal;
    request.suppressions.emplace();
    request.onOutput = [terminal = m_terminal](platform::OutputChannel, std::string_view text) {
        const std::scoped_lock lock(terminal->mutex);
        terminal->printed += text;
        if (terminal->printed.size() > mostUnshownBytes) {
            terminal->printed.replace(0, terminal->printed.size() - mostUnshownBytes / 2,
                                      "\n… more than is shown here …\n");
        }
    };
    request.takeInput = [terminal = m_terminal] {
        const std::scoped_lock lock(terminal->mutex);
        return std::exchange(terminal->typed, {});
    };
    return request;
}

void ProgramController::run(const DeviceId &device, bool checks, std::optional<std::uint32_t> wantedLaunch)
{
    m_saveHeaders([=, this] {
        m_trust.request(m_document.experiment().source.path,
                        std::bind_front(&ProgramController::start, this, device, checks, wantedLaunch));
    });
}

void ProgramController::start(const DeviceId &device, bool checks, std::optional<std::uint32_t> wantedLaunch,
                              const std::optional<platform::Isolation> &isolation)
{
    if (isRunning()) {
        return;
    }
    m_terminal = std::make_shared<TerminalBuffers>();
    const Inputs wanted = inputs();
    Result<experiment::ProgramRequest> request = requestFor(wanted);
    if (request) {
        request->machine = m_backend.machine().value_or(MachineInfo());
        request->device = device;
        request->checks = checks;
        request->isolation = isolation;
        request->headerFolders = foreignHeaderFoldersOf(wanted.source, wanted.options);
        request->captures = {std::vector(wantedLaunch ? 1 : 0, wantedLaunch.value_or(0)),
                             device.isSimulator() ? keptLaunchBytes : 0};
    }
    if (!device.isSimulator() && m_backend.link().isInUse()) {
        request = fail(ErrorCode::BadArgument, "A program runs only on this computer.",
                       "Run it on the simulator, open a launch, and run that on the remote GPU.");
    }
    const auto work = [request, wanted, builtPath = m_builtPath,
                       folder = m_folder](const Progress &progress) {
        const Result<> written = request.and_then(
            [&](const auto &) { return platform::writeFile(builtPath, wanted.source.text); });
        return written ? runProgram(*request, progress)
                       : RunRecord{.error = written.error(),
                                   .program = std::make_shared<experiment::ProgramRecord>()};
    };
    m_running.run(work, [this, wanted](RunRecord record) {
        m_outputTimer.stop();
        passOutputOn();
        m_record = std::make_shared<const RunRecord>(std::move(record));
        m_recorded = wanted;
        emit recorded();
    });
    m_outputTimer.start();
    emit started();
}

void ProgramController::type(const QString &text)
{
    if (isRunning()) {
        const std::scoped_lock lock(m_terminal->mutex);
        m_terminal->typed += text.toStdString();
    }
}

void ProgramController::passOutputOn()
{
    std::unique_lock lock(m_terminal->mutex);
    const std::string bytes = std::exchange(m_terminal->printed, {});
    lock.unlock();
    if (!bytes.empty()) {
        emit printed(m_terminal->decoder(QByteArrayView(bytes)));
    }
}

std::function<Result<std::string>(const Progress &)>
ProgramController::launchSaver(std::uint32_t launch) const
{
    return [record = m_record, launch, source = SourceFile{m_builtPath, m_recorded.source.text}](
               const Progress &progress) -> Result<std::string> {
        const protocol::CapturedLaunch &capture = *record->program->capture(launch);
        const auto name = experiment::captureFileName(capture);
        WARPGLASS_TRY(name);
        std::string path = newLaunchFolder() / *name;
        WARPGLASS_TRY(experiment::saveCapture(capture, path, source, progress));
        return path;
    };
}

void ProgramController::reset()
{
    m_running.abandon();
    m_outputTimer.stop();
    m_record.reset();
    setWords({});
    emit recorded();
}

} // namespace warpglass::ui
