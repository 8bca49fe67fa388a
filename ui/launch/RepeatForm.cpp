#include "ui/launch/RepeatForm.h"

#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ValueField.h"

#include <QComboBox>
#include <QFormLayout>
#include <QRegularExpression>

namespace warpglass::ui {

using experiment::Launch;

namespace {

using Swaps = decltype(Launch::swaps);

/// Pairs the names in the order in which they stand.
Swaps swapsOf(const QString &text)
{
    static const QRegularExpression separator(R"([,;\s]+)");
    const QStringList names = text.split(separator, Qt::SkipEmptyParts);
    Swaps swaps;
    for (qsizetype index = 0; index < names.size(); index += 2) {
        swaps.emplace_back(names[index].toStdString(), names.value(index + 1).toStdString());
    }
    return swaps;
}

std::string textOfSwaps(const Swaps &swaps)
{
    QStringList pairs;
    for (const auto &[first, second] : swaps) {
        pairs.append(qtText(first) + ", " + qtText(second));
    }
    return pairs.join("; ").toStdString();
}

} // namespace

RepeatForm::RepeatForm(Workspace &workspace)
    : m_workspace(workspace)
    , m_form(new QFormLayout(this))
    , m_rounds(new ValueField(tr("Rounds")))
    , m_from(named<QComboBox>(tr("Launches in a round")))
    , m_swaps(new ValueField(tr("Swap")))
{
    m_rounds->setToolTip(plainToolTip(tr("How many times to launch: a number or a formula.")));
    m_swaps->setToolTip(plainToolTip(tr("Two buffers that change places after each round: in, out")));
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(4);
    m_form->addRow(headingLabel(tr("Repeat")));
    m_form->addRow(tr("Rounds"), m_rounds);
    m_form->addRow(tr("Of"), m_from);
    m_form->addRow(tr("Swap"), m_swaps);

    connect(m_rounds, &ValueField::valueEdited, this, [this](const std::string &text) {
        edit(tr("Set Rounds"), [&](Launch &launch) { launch.repeat = text; });
    });
    connect(m_from, &QComboBox::activated, this, [this](int earlier) {
        edit(tr("Set Round"), [&](Launch &launch) { launch.repeatLast = earlier + 1; });
    });
    connect(m_swaps, &ValueField::valueEdited, this, [this](const std::string &text) {
        edit(tr("Set Swaps"), [&](Launch &launch) { launch.swaps = swapsOf(qtText(text)); });
    });
}

void RepeatForm::refresh()
{
    const std::size_t picked = m_workspace.selection.launch();
    const Launch &launch = m_workspace.document.experiment().launches[picked];
    m_rounds->showValue(launch.repeat, "1");
    if (swapsOf(m_swaps->text()) != launch.swaps) {
        m_swaps->showValue(textOfSwaps(launch.swaps), {});
    }
    m_from->clear();
    m_from->addItem(tr("This launch alone"));
    for (std::size_t first = picked; first > 0; --first) {
        m_from->addItem(tr("Launches %1 to %2").arg(first).arg(picked + 1));
    }
    m_from->setCurrentIndex(static_cast<int>(launch.repeatLast) - 1);
    m_form->setRowVisible(m_from, picked > 0 && !launch.repeat.empty());
    m_form->setRowVisible(m_swaps, !launch.repeat.empty() || !launch.swaps.empty() || m_swaps->hasFocus());
}

void RepeatForm::edit(const QString &label, const std::function<void(Launch &)> &apply)
{
    m_workspace.document.type(label, [&](experiment::Experiment &experiment) {
        apply(experiment.launches[m_workspace.selection.launch()]);
    });
}

} // namespace warpglass::ui
