#pragma once

#include "core/platform/program/Isolation.h"

#include <QObject>

#include <functional>
#include <optional>

namespace warpglass::ui {

/// Decides how a source's host code may run. The user's own runs freely. That of a pack or of a submission
/// runs in a sandbox, and where none can be had, only once the user has said so for that pack.
class Trust : public QObject
{
    Q_OBJECT

public:
    using Permit = std::function<void(const std::optional<platform::Isolation> &)>;

    /// Calls `permit` at once, or if and when the user agrees.
    void request(const std::string &sourcePath, const Permit &permit);

signals:
    /// The window asks, and calls `agree` for a yes.
    void questionRaised(const QString &origin, const QString &obstacle, const std::function<void()> &agree);
};

} // namespace warpglass::ui
