#pragma once

#include "core/base/Error.h"

#include <vector>

namespace warpglass::tools {

/// The parts of lesson.md. All but the title are Markdown.
struct LessonText
{
    std::string title;
    std::string body;
    std::vector<std::string> hints; ///< One for each "## Hint".
    std::string afterword;          ///< Under "## Afterwards", for one who has passed.
};

/// Fails unless the text begins with a title.
Result<LessonText> parseLessonText(std::string_view markdown);

} // namespace warpglass::tools
