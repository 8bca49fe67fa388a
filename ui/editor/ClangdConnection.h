#pragma once

#include "core/model/Compilation.h"
#include "core/platform/ChildProcess.h"
#include "core/platform/ScratchFolder.h"

#include <QJsonObject>

#include <map>

namespace warpglass::ui {

/// A byte of a file, as the editor holds that.
struct CodePlace
{
    SourceFile file; ///< Its path is absolute.
    CompileOptions options;
    std::size_t position = 0;
};

/// Speaks the Language Server Protocol with clangd, which is started by the first question, and again by the
/// first after it has ended. Its calls wait, and one thread makes them at a time.
///
/// The diagnostics are not used: clangd does not see the toolkit's headers, and the compilers have the last
/// word.
class ClangdConnection
{
public:
    /// The result of a request such as "textDocument/hover".
    Result<QJsonValue> ask(const QString &method, const CodePlace &place, const std::stop_token &stop);

    /// Whether a file is the one that stands in for the toolkit's headers.
    bool isPrelude(const std::string &path) const;

private:
    Result<> start();
    void synchronise(const CodePlace &place);
    void send(const QString &method, const QJsonObject &parameters, std::optional<int> id = {});
    std::optional<QJsonObject> takeMessage();

    std::optional<platform::ScratchFolder> m_folder;
    std::unique_ptr<platform::ChildProcess> m_process;
    QByteArray m_received;
    std::map<std::string, CompileOptions> m_openFiles; ///< By path.
    int m_lastId = 0;
};

} // namespace warpglass::ui
