#include "ui/launch/KernelChooser.h"

#include "ui/document/Edits.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ValueField.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QTabBar>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

bool isInstanceOf(const std::string &kernel, const KernelTemplate &generic)
{
    return kernel.starts_with(generic.name + '<');
}

/// "float, 16" of "tiled<float, 16>".
std::string templateArgumentsOf(const std::string &kernel)
{
    const std::size_t start = kernel.find('<');
    return start == std::string::npos ? std::string()
                                      : kernel.substr(start + 1, kernel.rfind('>') - start - 1);
}

/// The kernel that the picked launch runs, if there is one.
const KernelInfo *kernelOf(const Workspace &workspace)
{
    return workspace.builder.kernelOf(workspace.builder.effective().launches[workspace.selection.launch()]);
}

/// The template that the picked launch is of, or has to be of for want of any other kernel.
const KernelTemplate *templateOf(const Workspace &workspace)
{
    const auto &compilation = workspace.builder.compilation();
    if (!compilation) {
        return nullptr;
    }
    const std::size_t launch = workspace.selection.launch();
    const KernelInfo *running = kernelOf(workspace);
    for (const std::string &name :
         {workspace.document.experiment().launches[launch].kernel, running ? running->name : ""}) {
        for (const KernelTemplate &generic : compilation->templates) {
            if (isInstanceOf(name, generic)) {
                return &generic;
            }
        }
    }
    const bool hasOnlyTemplates =
        compilation->succeeded && compilation->kernels.empty() && !compilation->templates.empty();
    return hasOnlyTemplates ? &compilation->templates.front() : nullptr;
}

} // namespace

KernelChooser::KernelChooser(Workspace &workspace)
    : m_workspace(workspace)
    , m_launches(named<QTabBar>(tr("Launches")))
    , m_remove(iconButton(Glyph::Remove, tr("Remove this launch")))
    , m_kernels(shrinkingComboBox(tr("Kernel"), 10))
    , m_templateParameters(new ElidedLabel)
    , m_templateArguments(new ValueField(tr("Template arguments")))
{
    QToolButton *add = iconButton(Glyph::Add, tr("Add a launch after this one"));
    m_launches->setExpanding(false);
    m_kernels->setFont(boldFont().resolve(codeFont()));
    m_kernels->setPlaceholderText(tr("No kernel"));
    setFocusProxy(m_kernels);

    QBoxLayout *top = boxRow({headingLabel(tr("Launch")), {m_launches, 1}, spacer, m_remove, add});
    flushColumn(this, {top, m_kernels, m_templateParameters, m_templateArguments}, 4);

    connect(m_launches, &QTabBar::currentChanged, &workspace.selection, &Selection::pickLaunch);
    connect(add, &QToolButton::clicked, this, &KernelChooser::addLaunch);
    connect(m_remove, &QToolButton::clicked, this, &KernelChooser::removeLaunch);
    connect(m_kernels, &QComboBox::activated, this, &KernelChooser::chooseKernel);
    connect(m_templateArguments, &ValueField::valueEdited, this, &KernelChooser::setTemplateArguments);
}

void KernelChooser::refresh()
{
    showLaunches();
    showKernels();
    const KernelTemplate *generic = templateOf(m_workspace);
    m_templateParameters->setVisible(generic != nullptr);
    m_templateArguments->setVisible(generic != nullptr);
    if (generic) {
        const std::string &entered =
            m_workspace.document.experiment().launches[m_workspace.selection.launch()].kernel;
        m_templateParameters->setText("template <" + qtText(generic->parameters) + '>');
        const std::string arguments = templateArgumentsOf(entered);
        const bool isDefault = m_templateArguments->text().isEmpty() && arguments == generic->arguments;
        m_templateArguments->showValue(isDefault ? std::string() : arguments, generic->arguments);
    }
}

void KernelChooser::showLaunches()
{
    const std::vector<experiment::Launch> &launches = m_workspace.builder.effective().launches;
    const QSignalBlocker quiet(m_launches);
    while (m_launches->count() > std::ssize(launches)) {
        m_launches->removeTab(m_launches->count() - 1);
    }
    for (int index = 0; index < std::ssize(launches); ++index) {
        if (index == m_launches->count()) {
            m_launches->addTab(QString::number(index + 1));
        }
        m_launches->setTabToolTip(index, plainToolTip(qtText(launches[index].kernel)));
    }
    m_launches->setCurrentIndex(static_cast<int>(m_workspace.selection.launch()));
    m_launches->setVisible(launches.size() > 1);
    m_remove->setVisible(launches.size() > 1);
}

/// Each item's data is the name that a launch of it has.
void KernelChooser::showKernels()
{
    const ExperimentBuilder &builder = m_workspace.builder;
    m_kernels->clear();
    if (builder.program()) {
        for (const KernelInfo &kernel : builder.program()->kernels) {
            m_kernels->addItem(qtText(kernel.name), qtText(kernel.name));
            m_kernels->setItemData(m_kernels->count() - 1, plainToolTip(qtText(kernel.signatureText())),
                                   Qt::ToolTipRole);
        }
        const KernelInfo *kernel = kernelOf(m_workspace);
        m_kernels->setCurrentIndex(kernel ? m_kernels->findData(qtText(kernel->name)) : -1);
    }
    if (!builder.compilation()) {
        return;
    }
    constexpr Qt::MatchFlags byPrefix = Qt::MatchStartsWith | Qt::MatchCaseSensitive;
    const KernelTemplate *current = templateOf(m_workspace);
    for (const KernelTemplate &generic : builder.compilation()->templates) {
        const QString prefix = qtText(generic.name) + '<';
        if (m_kernels->findText(prefix, byPrefix) < 0) {
            m_kernels->addItem(prefix + "…>", prefix + qtText(generic.arguments) + '>');
        }
        if (&generic == current && !m_kernels->currentText().startsWith(prefix)) {
            m_kernels->setCurrentIndex(m_kernels->findText(prefix, byPrefix));
        }
    }
}

void KernelChooser::chooseKernel(int index)
{
    const std::string name = m_kernels->itemData(index).toString().toStdString();
    m_workspace.document.change(tr("Choose Kernel"), [&](Experiment &experiment) {
        experiment.launches[m_workspace.selection.launch()].kernel = name;
    });
}

void KernelChooser::setTemplateArguments(const std::string &arguments)
{
    const KernelTemplate &generic = *templateOf(m_workspace);
    const std::string name = generic.name + '<' + (arguments.empty() ? generic.arguments : arguments) + '>';
    m_workspace.document.type(tr("Set Template Arguments"), [&](Experiment &experiment) {
        experiment.launches[m_workspace.selection.launch()].kernel = name;
    });
}

void KernelChooser::addLaunch()
{
    const std::size_t picked = m_workspace.selection.launch();
    m_workspace.document.change(tr("Add Launch"), [&](Experiment &experiment) {
        const experiment::Launch &before = experiment.launches[picked];
        const experiment::Launch added{before.kernel, before.grid, before.block, before.shared};
        experiment.launches.insert(std::next(experiment.launches.begin(), static_cast<int>(picked) + 1),
                                   added);
    });
    m_workspace.selection.pickLaunch(picked + 1);
}

void KernelChooser::removeLaunch()
{
    const std::size_t picked = m_workspace.selection.launch();
    m_workspace.document.change(tr("Remove Launch"), [&](Experiment &experiment) {
        std::vector<experiment::Launch> &launches = experiment.launches;
        for (const auto &[name, text] : launches[picked].arguments) {
            if (m_workspace.builder.input(name) && !isReference(text)) {
                experiment.buffers[name] = text; // The other launches may use this buffer too.
            }
        }
        for (std::size_t later = picked + 1; later < launches.size(); ++later) {
            const bool roundHasIt = later - picked < launches[later].repeatLast;
            launches[later].repeatLast -= roundHasIt ? 1 : 0;
        }
        launches.erase(std::next(launches.begin(), static_cast<int>(picked)));
    });
}

} // namespace warpglass::ui
