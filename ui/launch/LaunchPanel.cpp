#include "ui/launch/LaunchPanel.h"

#include "ui/document/Workspace.h"
#include "ui/launch/KernelChooser.h"
#include "ui/launch/RepeatForm.h"
#include "ui/launch/ShapeForm.h"
#include "ui/launch/ValueList.h"
#include "ui/widgets/Controls.h"

#include <QScreen>

#include <set>

namespace warpglass::ui {
namespace {

/// The experiment's scalars and buffers that are no launch's parameter, and so have no row elsewhere.
std::vector<ValueSlot> otherValuesOf(const experiment::Experiment &experiment, const Compilation &program)
{
    std::set<std::string> shown;
    for (const experiment::Launch &launch : experiment.launches) {
        const Result<const KernelInfo *> kernel = program.findKernel(launch.kernel);
        for (const Parameter &parameter : kernel ? (*kernel)->parameters : std::vector<Parameter>()) {
            if (!launch.arguments.contains(parameter.name)) {
                shown.insert(parameter.name);
            }
        }
    }
    std::vector<ValueSlot> others;
    for (const ValueSlot::Kind kind : {ValueSlot::Kind::Scalar, ValueSlot::Kind::Buffer}) {
        for (const auto &[name, text] :
             kind == ValueSlot::Kind::Scalar ? experiment.scalars : experiment.buffers) {
            if (!shown.contains(name)) {
                others.push_back({kind, {name}});
            }
        }
    }
    return others;
}

/// Rows come and go, and Qt puts a new widget last in the order of the Tab key.
void orderTabsByLayout(const QLayout &layout, QWidget *&previous)
{
    for (int index = 0; index < layout.count(); ++index) {
        QWidget *widget = layout.itemAt(index)->widget();
        if (widget && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            QWidget::setTabOrder(std::exchange(previous, widget), widget);
        } else if (const QLayout *inner = widget ? widget->layout() : layout.itemAt(index)->layout()) {
            orderTabsByLayout(*inner, previous);
        }
    }
}

} // namespace

LaunchPanel::LaunchPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_kernel(new KernelChooser(workspace))
    , m_shape(new ShapeForm(workspace))
    , m_arguments(new ValueList(workspace, tr("Arguments")))
    , m_variables(new ValueList(workspace, tr("Device variables")))
    , m_others(new ValueList(workspace, tr("Other values")))
    , m_repeat(new RepeatForm(workspace))
{
    auto *content = new QWidget;
    content->setLayout(
        boxColumn({m_kernel, m_shape, m_arguments, m_variables, m_others, m_repeat, spacer}, 14));
    content->layout()->setContentsMargins(10, 8, 12, 12);
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusProxy(m_kernel);

    connect(&workspace.builder, &ExperimentBuilder::effectiveChanged, this, &LaunchPanel::refresh);
    connect(&workspace.builder, &ExperimentBuilder::compiled, this, &LaunchPanel::refresh);
    connect(&workspace.selection, &Selection::launchPicked, this, &LaunchPanel::refresh);
    connect(&workspace.document, &Document::replaced, this, [this] { m_workspace.selection.pickLaunch(0); });
    refresh();
}

QSize LaunchPanel::sizeHint() const
{
    return {std::min(fontMetrics().height() * 24, screen()->availableSize().width() * 32 / 100),
            fontMetrics().height() * 30};
}

void LaunchPanel::refresh()
{
    const std::size_t last = m_workspace.document.experiment().launches.size() - 1;
    if (m_workspace.selection.launch() > last) {
        m_workspace.selection.pickLaunch(last);
        return;
    }
    m_kernel->refresh();
    m_shape->refresh();
    m_repeat->refresh();
    showValues();
    QWidget *previous = nullptr;
    orderTabsByLayout(*widget()->layout(), previous);
}

void LaunchPanel::showValues()
{
    std::vector<ValueSlot> arguments;
    std::vector<ValueSlot> variables;
    std::vector<ValueSlot> others;
    if (const auto &program = m_workspace.builder.program()) {
        const experiment::Experiment &effective = m_workspace.builder.effective();
        const std::size_t launch = m_workspace.selection.launch();
        if (const auto kernel = program->findKernel(effective.launches[launch].kernel)) {
            for (const Parameter &parameter : (*kernel)->parameters) {
                arguments.push_back({ValueSlot::Kind::Argument, parameter, launch});
            }
        }
        for (const VariableInfo &variable : program->variables) {
            variables.push_back({ValueSlot::Kind::Variable, {variable.name, variable.type}});
        }
        others = otherValuesOf(effective, *program);
    }
    m_arguments->setSlots(arguments);
    m_variables->setSlots(variables);
    m_others->setSlots(others);
}

} // namespace warpglass::ui
