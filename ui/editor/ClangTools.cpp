#include "ui/editor/ClangTools.h"

#include "core/platform/ChildProcess.h"

#include <QStandardPaths>

#include <fmt/format.h>

namespace warpglass::ui {

Result<QString> findClangTool(const QString &name)
{
    constexpr int newestVersion = 30;
    constexpr int oldestVersion = 12;
    QString path = QStandardPaths::findExecutable(name);
    for (int version = newestVersion; path.isEmpty() && version >= oldestVersion; --version) {
        path = QStandardPaths::findExecutable(name + '-' + QString::number(version));
    }
    if (path.isEmpty()) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("This needs {}, which is not installed.", name.toStdString()),
                    fmt::format("On Debian and Ubuntu: sudo apt install {}", name.toStdString()));
    }
    return path;
}

Result<std::string> formatted(const SourceFile &file, const std::stop_token &stop)
{
    const Result<QString> program = findClangTool("clang-format");
    WARPGLASS_TRY(program);
    const auto process =
        platform::ChildProcess::start({program->toStdString(), "--assume-filename=" + file.path,
                                       "--fallback-style=WebKit", "--sort-includes=false"});
    WARPGLASS_TRY(process);
    (*process)->stream().write(std::as_bytes(std::span(file.text)));
    std::string text = (*process)->readToEnd(stop);
    if (!(*process)->hasSucceeded()) {
        return fail(ErrorCode::BadFile, "clang-format failed. " + (*process)->lastErrors());
    }
    return text;
}

} // namespace warpglass::ui
