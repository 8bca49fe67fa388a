#pragma once

#include "core/tools/lessons/LessonText.h"

#include <QString>

namespace warpglass::ui {

/// How far a student has come in a lesson's text.
struct Revealed
{
    std::optional<std::size_t> prediction; ///< The choice that was made.
    std::size_t hints = 0;
    bool afterword = false;
};

/// Until a prediction is made, its choices are links to `predict:0`, `predict:1` and so on.
QString markdownOf(const tools::LessonText &text, const Revealed &revealed);

} // namespace warpglass::ui
