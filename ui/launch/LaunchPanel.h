#pragma once

#include <QScrollArea>

namespace warpglass::ui {

class KernelChooser;
class RepeatForm;
class ShapeForm;
class ValueList;
struct Workspace;

/// What host code would say: which kernels to launch, with how many threads, on what arguments.
class LaunchPanel : public QScrollArea
{
    Q_OBJECT

public:
    explicit LaunchPanel(Workspace &workspace);

    QSize sizeHint() const override;

private:
    void refresh();
    void showValues();

    Workspace &m_workspace;
    KernelChooser *m_kernel;
    ShapeForm *m_shape;
    ValueList *m_arguments;
    ValueList *m_variables;
    ValueList *m_others;
    RepeatForm *m_repeat;
};

} // namespace warpglass::ui
