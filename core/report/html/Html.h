#pragma once

#include "core/report/Report.h"

/// The parts of the page that htmlOf() makes.
namespace warpglass::html {

/// `tone` is "good", "bad", "note" or empty. `mark` stands before the text.
std::string messageBox(std::string_view tone, std::string_view mark, const std::string &text);

/// A part that the reader can fold. Empty if `content` is.
std::string section(std::string_view title, const std::string &content, bool isOpen = true);

/// Each source, with its diagnostics, findings and notes under their lines, and heat in its margin.
std::string sourcesOf(const Report &report);

/// A table and a plot of each.
std::string buffersOf(const experiment::RunRecord &run);

/// The threads, the costliest accesses and the writers, of each of the first launches.
std::string picturesOf(const experiment::RunRecord &run);

std::string timelineOf(const experiment::RunRecord &run);

} // namespace warpglass::html
