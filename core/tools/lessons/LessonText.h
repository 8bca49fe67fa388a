#pragma once

#include "core/base/Error.h"

#include <vector>

namespace warpglass::tools {

/// What a student is asked before running anything: the task list under "## Predict".
struct Prediction
{
    std::vector<std::string> choices;
    std::size_t right = 0;   ///< The one that is ticked.
    std::string explanation; ///< From there to the next heading. It is shown once the student has chosen.
};

/// The parts of lesson.md. All but the title are Markdown.
struct LessonText
{
    std::string title;
    std::string body; ///< Up to the choices of the prediction, if there is one.
    std::optional<Prediction> prediction;
    std::string bodyAfterPrediction;
    std::vector<std::string> hints; ///< One for each "## Hint".
    std::string afterword;          ///< Under "## Afterwards", for one who has passed.
};

/// A picture in Markdown. Its groups are what stands before the path, and the path.
constexpr const char *picturePattern = R"((!\[[^\]]*\]\()<?([^)>"]+)>?)";

/// Fails unless the text begins with a title.
Result<LessonText> parseLessonText(std::string_view markdown);

} // namespace warpglass::tools
