#include "ui/editor/ClangdConnection.h"

#include "core/platform/FileWriter.h"
#include "ui/editor/ClangTools.h"
#include "ui/widgets/Controls.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

#include <algorithm>
#include <utility>

namespace warpglass::ui {
namespace {

/// Clang reads only toolkits that are older than itself. This is enough for it to follow the user's own
/// names.
constexpr std::string_view prelude = R"(#pragma clang system_header
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define VECTORS(name, T) struct name##2 { T x, y; }; struct name##3 { T x, y, z; }; struct name##4 { T x, y, z, w; };
VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(float, float) VECTORS(double, double) VECTORS(uchar, unsigned char)
#undef VECTORS
struct dim3 { unsigned x, y, z; dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1); };
extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;
enum cudaError_t { cudaSuccess };
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
int cudaConfigureCall(dim3, dim3, unsigned long = 0, cudaStream_t = 0);
int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, cudaStream_t = 0);
)";

QString uriOf(const SourceFile &file)
{
    return QUrl::fromLocalFile(qtText(file.path)).toString(QUrl::FullyEncoded);
}

/// The protocol counts a line's characters in UTF-16.
QJsonObject positionOf(const CodePlace &place)
{
    const std::string_view before = std::string_view(place.file.text).substr(0, place.position);
    return {{"line", static_cast<int>(std::ranges::count(before, '\n'))},
            {"character", static_cast<int>(qtText(before.substr(before.rfind('\n') + 1)).size())}};
}

QJsonObject commandFor(const CodePlace &place, const std::filesystem::path &preludePath)
{
    const QFileInfo file(qtText(place.file.path));
    QJsonArray words{"clang++",         "-xcuda",           "-nocudainc",
                     "-nocudalib",      "--cuda-host-only", "-std=c++20",
                     "-ferror-limit=0", "-include",         qtText(preludePath.string())};
    for (const std::string &folder : place.options.includePaths) {
        words.append("-I" + qtText(folder));
    }
    for (const std::string &definition : place.options.defines) {
        words.append("-D" + qtText(definition));
    }
    words.append(file.filePath());
    return {{file.filePath(), QJsonObject{{"workingDirectory", file.path()}, {"compilationCommand", words}}}};
}

} // namespace

Result<QJsonValue> ClangdConnection::ask(const QString &method, const CodePlace &place,
                                         const std::stop_token &stop)
{
    constexpr std::chrono::milliseconds pollInterval{20};
    if (!m_process || m_process->hasEnded()) {
        WARPGLASS_TRY(start());
    }
    synchronise(place);
    send(method, {{"textDocument", QJsonObject{{"uri", uriOf(place.file)}}}, {"position", positionOf(place)}},
         ++m_lastId);
    while (!stop.stop_requested()) {
        if (const std::optional<QJsonObject> message = takeMessage()) {
            if (message->value("id") == m_lastId && !message->contains("method")) {
                return message->value("result");
            }
        } else if (m_process->stream().waitForInput(pollInterval)) {
            const std::string more = m_process->stream().readSome();
            if (more.empty()) {
                return fail(ErrorCode::Unsupported, "clangd " + m_process->end() + '.');
            }
            m_received += more;
        }
    }
    return fail(ErrorCode::Stopped, "Stopped.");
}

bool ClangdConnection::isPrelude(const std::string &path) const
{
    return m_folder && platform::liesWithin(path, m_folder->path());
}

Result<> ClangdConnection::start()
{
    const Result<QString> program = findClangTool("clangd");
    WARPGLASS_TRY(program);
    auto folder = platform::ScratchFolder::create();
    WARPGLASS_TRY(folder);
    m_folder.emplace(std::move(*folder));
    WARPGLASS_TRY(platform::writeFile(m_folder->path() / "prelude.h", prelude));
    // It takes no settings from the file's folder, which may be a stranger's, and writes nothing there.
    auto process = platform::ChildProcess::start(
        {program->toStdString(), "--compile_args_from=lsp", "--enable-config=false",
         "--background-index=false", "--clang-tidy=false", "--header-insertion=never",
         "--completion-parse=always", "--pch-storage=memory", "--log=error", "-j=1"});
    WARPGLASS_TRY(process);
    m_process = std::move(*process);
    m_process->stream().limitStalls(std::chrono::seconds(5));
    m_received.clear();
    m_openFiles.clear();
    send("initialize", {{"capabilities", QJsonObject()}}, ++m_lastId);
    send("initialized", {});
    return {};
}

void ClangdConnection::synchronise(const CodePlace &place)
{
    const auto [sent, isNew] = m_openFiles.try_emplace(place.file.path);
    if (std::exchange(sent->second, place.options) != place.options || isNew) {
        send("workspace/didChangeConfiguration",
             {{"settings", QJsonObject{{"compilationDatabaseChanges",
                                        commandFor(place, m_folder->path() / "prelude.h")}}}});
    }
    QJsonObject document{{"uri", uriOf(place.file)}, {"version", m_lastId}};
    if (isNew) {
        document["languageId"] = "cuda";
        document["text"] = qtText(place.file.text);
        send("textDocument/didOpen", {{"textDocument", document}});
    } else {
        // Even if the text is the same, a header may have been saved since.
        send("textDocument/didChange",
             {{"textDocument", document},
              {"contentChanges", QJsonArray{QJsonObject{{"text", qtText(place.file.text)}}}}});
    }
}

void ClangdConnection::send(const QString &method, const QJsonObject &parameters, std::optional<int> id)
{
    QJsonObject message{{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}};
    if (id) {
        message["id"] = *id;
    }
    const QByteArray body = QJsonDocument(message).toJson(QJsonDocument::Compact);
    const QByteArray bytes = "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
    if (!m_process->stream().write(std::as_bytes(std::span(bytes)))) {
        m_process->stream().hangUp();
    }
}

/// Nothing until a whole one has come.
std::optional<QJsonObject> ClangdConnection::takeMessage()
{
    const QByteArray blankLine = "\r\n\r\n";
    const qsizetype end = m_received.indexOf(blankLine);
    const qsizetype start = end + blankLine.size();
    const qsizetype length = m_received.left(end).split(':').value(1).trimmed().toLongLong();
    if (end < 0 || m_received.size() < start + length) {
        return std::nullopt;
    }
    const QJsonDocument message = QJsonDocument::fromJson(m_received.mid(start, length));
    m_received.remove(0, start + length);
    return message.object();
}

} // namespace warpglass::ui
