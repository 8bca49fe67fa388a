#pragma once

#include "core/model/program/Timeline.h"
#include "ui/widgets/Theme.h"

namespace warpglass::ui {

/// The timeline and the picture of memory give a kind of call the same colour.
inline QColor colorOf(CallKind kind, const QPalette &palette)
{
    const Colors &colors = Colors::of(palette);
    switch (kind) {
    case CallKind::Launch:
    case CallKind::Library:
        return colors.accent;
    case CallKind::Copy:
    case CallKind::Set:
        return colors.success;
    case CallKind::Wait:
    case CallKind::Event:
        return colors.warning;
    case CallKind::Range:
    case CallKind::Callback:
        return colors.builtin;
    default:
        return colors.muted;
    }
}

} // namespace warpglass::ui
