#include "ui/launch/ShapeForm.h"

#include "core/base/Wording.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ValueField.h"

#include <QGridLayout>
#include <QRegularExpression>

namespace warpglass::ui {

using experiment::Experiment;
using experiment::Launch;

namespace {

/// Splits at the commas that lie outside all brackets.
QStringList formulasOf(const QString &text)
{
    QStringList formulas{{}};
    int depth = 0;
    for (const QChar character : text) {
        depth += static_cast<int>(character == '(') - static_cast<int>(character == ')');
        if (character == ',' && depth == 0) {
            formulas.append(QString());
        } else {
            formulas.back() += character;
        }
    }
    return formulas;
}

/// "ceil(n / blockDim.x)" for "n", and so on for each dimension.
std::string gridThatCovers(const std::string &elements)
{
    static const QRegularExpression simple(R"(^[\w.]*$)");
    QStringList grid;
    for (const QString &formula : formulasOf(qtText(elements))) {
        const QString count = formula.trimmed();
        const QChar axis = QString("xyz")[grid.size() % 3];
        if (!count.isEmpty()) {
            grid.append(QString("ceil(%1 / blockDim.%2)")
                            .arg(count.contains(simple) ? count : '(' + count + ')', axis));
        }
    }
    return grid.join(", ").toStdString();
}

/// The reverse, or nothing for a grid that was not made so.
std::string elementsCoveredBy(const std::string &grid)
{
    static const QRegularExpression covering(R"(^\s*ceil\((?:\((.+)\)|(.+)) / blockDim\.[xyz]\)$)");
    QStringList elements;
    for (const QString &formula : formulasOf(qtText(grid))) {
        const QRegularExpressionMatch match = covering.match(formula);
        elements.append(match.hasMatch() ? match.captured(match.lastCapturedIndex()) : QString());
    }
    const std::string text = elements.join(", ").toStdString();
    return gridThatCovers(text) == grid ? text : std::string();
}

QString totalText(const LaunchShape &shape)
{
    const std::uint64_t blocks = shape.grid.volume();
    const std::uint64_t threads = shape.block.volume();
    if (threads > 0 && blocks > std::numeric_limits<std::uint64_t>::max() / threads) {
        return ShapeForm::tr("More threads than can be counted");
    }
    return ShapeForm::tr("%1 × %2 = %3")
        .arg(qtText(countText(blocks, "block")), qtText(groupedText(threads)),
             qtText(countText(blocks * threads, "thread")));
}

} // namespace

ShapeForm::ShapeForm(Workspace &workspace)
    : m_workspace(workspace)
    , m_form(new QGridLayout(this))
    , m_block(addField(tr("Block"), tr("threads"), &Launch::block,
                       tr("Threads in each block: 256, or 16, 16 for two dimensions.")))
    , m_grid(addField(tr("Grid"), tr("blocks"), &Launch::grid,
                      tr("Blocks in the grid: numbers, or formulas such as ceil(n / 256).")))
    , m_cover(
          addField(tr("Cover"), tr("elements"), nullptr,
                   tr("Sets the grid so that each of this many elements has a thread: n, or width, height.")))
    , m_shared(addField(tr("Shared"), tr("bytes"), &Launch::shared,
                        tr("Bytes of dynamic shared memory for each block.")))
    , m_total(plainLabel())
    , m_problem(new Banner)
{
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(4);
    m_total->setObjectName("threadTotal");
    m_total->setWordWrap(true);
    m_total->setForegroundRole(QPalette::Link);
    m_total->setContentsMargins(0, 2, 0, 0);
    m_form->addWidget(m_total, m_form->rowCount(), 0, 1, -1);
    m_form->addWidget(m_problem, m_form->rowCount(), 0, 1, -1);
    connect(m_cover, &ValueField::valueEdited, this, [this](const std::string &text) {
        setFormula(tr("Cover"), &Launch::grid, gridThatCovers(text));
    });
    connect(&workspace.builder, &ExperimentBuilder::bound, this, &ShapeForm::showProblem);
    connect(&workspace.selection, &Selection::launchPicked, this, &ShapeForm::showProblem);
}

void ShapeForm::refresh()
{
    const Experiment &effective = m_workspace.builder.effective();
    const Launch &entered = m_workspace.document.experiment().launches[m_workspace.selection.launch()];
    const Launch &launch = effective.launches[m_workspace.selection.launch()];
    const auto orElse = [](const std::string &text, const char *fallback) {
        return text.empty() ? fallback : text;
    };
    m_block->showValue(entered.block, orElse(launch.block, "1"));
    m_grid->showValue(entered.grid, orElse(launch.grid, "1"));
    m_shared->showValue(entered.shared, orElse(launch.shared, "0"));
    if (gridThatCovers(m_cover->text().toStdString()) != entered.grid) {
        m_cover->showValue(elementsCoveredBy(entered.grid), {});
    }
    const Result<LaunchShape> shape = evaluateShape(effective, launch, m_workspace.builder.kernelOf(launch));
    m_total->setText(shape ? totalText(*shape) : tr("The number of threads is not known"));
}

ValueField *ShapeForm::addField(const QString &name, const QString &unit, Formula formula,
                                const QString &help)
{
    auto *field = new ValueField(name);
    field->setToolTip(plainToolTip(help));
    const int row = m_form->rowCount();
    m_form->addWidget(plainLabel(name), row, 0);
    m_form->addWidget(field, row, 1);
    m_form->addWidget(mutedLabel(unit), row, 2);
    if (formula) {
        connect(field, &ValueField::valueEdited, this,
                [this, name, formula](const std::string &text) { setFormula(name, formula, text); });
    }
    return field;
}

void ShapeForm::setFormula(const QString &name, Formula formula, const std::string &text)
{
    m_workspace.document.type(tr("Set %1").arg(name), [&](Experiment &experiment) {
        experiment.launches[m_workspace.selection.launch()].*formula = text;
    });
}

void ShapeForm::showProblem()
{
    m_problem->clear();
    for (const experiment::ArgumentProblem &problem : m_workspace.builder.binding().problems) {
        if (problem.name.empty() && problem.launch == m_workspace.selection.launch()) {
            m_problem->showMessage(Tone::Error, qtText(problem.error.message()));
            break;
        }
    }
}

} // namespace warpglass::ui
