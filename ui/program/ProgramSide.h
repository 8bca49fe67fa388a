#pragma once

#include <QWidget>

namespace warpglass::ui {

struct Workspace;

/// Stands in the launch's place while the whole program is what runs: its arguments, and its memory.
class ProgramSide : public QWidget
{
    Q_OBJECT

public:
    explicit ProgramSide(Workspace &workspace);
};

} // namespace warpglass::ui
