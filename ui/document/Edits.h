#pragma once

#include "core/data/tables/TableOptions.h"
#include "core/experiment/Experiment.h"

namespace warpglass::ui {

/// An empty text takes the entry away, so that its default applies again.
void setText(experiment::ValueTexts &texts, const std::string &name, const std::string &text);

/// Whether a pointer's text names another buffer or null, where it could have been a fill.
bool isReference(const std::string &text);

/// A parameter's text: the launch's own argument, else the experiment's scalar or buffer of that name.
std::string argumentText(const experiment::Experiment &experiment, std::size_t launch,
                         const Parameter &parameter);

/// Writes to where argumentText() reads. A new fill does away with the cells typed over the old one.
void setArgument(experiment::Experiment &experiment, std::size_t launch, const Parameter &parameter,
                 const std::string &text);

/// Gives a buffer or a variable of `program` a new fill, wherever the experiment has the old one.
void setFill(experiment::Experiment &experiment, const Compilation &program, const std::string &name,
             const std::string &text);

/// The value that reads a file. Its path is relative if it lies under the experiment's folder.
std::string fileValue(const experiment::Experiment &experiment, const std::string &path,
                      const TableOptions &options);

} // namespace warpglass::ui
