#pragma once

#include "core/base/Error.h"
#include "core/model/Compilation.h"

#include <QString>

#include <stop_token>

namespace warpglass::ui {

/// "clangd" or "clang-format" on the PATH, under that name or with a version after it. Fails with the cure.
Result<QString> findClangTool(const QString &name);

/// Follows a .clang-format above the file, if there is one. It waits for clang-format.
Result<std::string> formatted(const SourceFile &file, const std::stop_token &stop);

} // namespace warpglass::ui
