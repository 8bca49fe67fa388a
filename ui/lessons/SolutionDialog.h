#pragma once

#include "core/tools/lessons/Lesson.h"

#include <QDialog>

namespace warpglass::ui {

/// A lesson's solution, to read beside one's own code. It is accepted if the user wants to take it over.
class SolutionDialog : public QDialog
{
    Q_OBJECT

public:
    SolutionDialog(const tools::Lesson &lesson, QWidget *parent);
};

} // namespace warpglass::ui
