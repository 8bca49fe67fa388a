#include "ui/launch/ValueRow.h"

#include "core/base/Containers.h"
#include "core/data/files/DataFiles.h"
#include "core/data/values/Value.h"
#include "core/experiment/Views.h"
#include "core/formula/ElementTypes.h"
#include "ui/document/Edits.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ValueField.h"

#include <QBoxLayout>
#include <QMenu>
#include <QRegularExpression>

namespace warpglass::ui {

using experiment::Experiment;

namespace {

bool isVoidPointer(const Type &type)
{
    return type.kind == TypeKind::Pointer && type.element().kind == TypeKind::Void;
}

/// The type whose named values are worth a menu, if the slot has one.
const Type *namedValuesOf(const ValueSlot &slot)
{
    const Type &type = slot.parameter.type;
    const bool hasNames =
        type.kind == TypeKind::Scalar && (!type.enumerators.empty() || type.scalar == ScalarKind::Bool);
    return hasNames ? &type : nullptr;
}

} // namespace

std::string ValueSlot::textIn(const Experiment &experiment) const
{
    switch (kind) {
    case Kind::Variable:
        return valueOr(experiment.symbols, parameter.name);
    case Kind::Scalar:
        return valueOr(experiment.scalars, parameter.name);
    case Kind::Buffer:
        return valueOr(experiment.buffers, parameter.name);
    case Kind::Argument:
        break;
    }
    return launch < experiment.launches.size() ? argumentText(experiment, launch, parameter) : std::string();
}

void ValueSlot::setTextIn(Experiment &experiment, const std::string &text) const
{
    switch (kind) {
    case Kind::Argument:
        setArgument(experiment, launch, parameter, text);
        break;
    case Kind::Variable:
        experiment.edits.erase(parameter.name);
        setText(experiment.symbols, parameter.name, text);
        break;
    case Kind::Scalar:
        experiment.scalars[parameter.name] = text; // Even if empty, or its row would go.
        break;
    case Kind::Buffer:
        setFill(experiment, {}, parameter.name, text);
        experiment.buffers.try_emplace(parameter.name); // Likewise.
        break;
    }
}

bool ValueSlot::holdsElements() const
{
    return kind == Kind::Buffer || parameter.type.kind == TypeKind::Pointer
           || parameter.type.kind == TypeKind::Array || experiment::viewKindOf(parameter.type);
}

ValueRow::ValueRow(Workspace &workspace, ValueSlot slot)
    : m_workspace(workspace)
    , m_slot(std::move(slot))
    , m_field(new ValueField(qtText(m_slot.parameter.name)))
    , m_extent(mutedLabel())
    , m_tables(noteLabel())
    , m_problem(new Banner)
{
    const QString name = qtText(m_slot.parameter.name);
    QLabel *title = plainLabel(name);
    title->setFont(boldFont().resolve(codeFont()));
    auto *type = new ElidedLabel(qtText(m_slot.parameter.type.name));

    QBoxLayout *heading = boxRow({title, {type, 1}, m_extent}, 8);
    QBoxLayout *entry = boxRow({{m_field, 1}});
    if (m_slot.holdsElements() || namedValuesOf(m_slot)) {
        QToolButton *button = iconButton(Glyph::ChevronDown, tr("Choose a value for %1").arg(name));
        button->setAutoRaise(false);
        button->setMenu(new QMenu(button));
        connect(button->menu(), &QMenu::aboutToShow, this, [this, button] { fillMenu(*button->menu()); });
        entry->addWidget(button);
    }
    flushColumn(this, {heading, entry, m_tables, m_problem}, 3);

    connect(m_field, &ValueField::valueEdited, this, [this, name](const std::string &text) {
        m_workspace.document.type(tr("Set %1").arg(name),
                                  [&](Experiment &experiment) { m_slot.setTextIn(experiment, text); });
    });
    connect(&workspace.builder, &ExperimentBuilder::effectiveChanged, this, &ValueRow::showValue);
    connect(&workspace.builder, &ExperimentBuilder::bound, this, &ValueRow::showBinding);
    connect(&workspace.runs, &RunController::recorded, this, &ValueRow::showTables);
    showValue();
    showBinding();
}

void ValueRow::showValue()
{
    const std::string fallback = m_slot.textIn(m_workspace.builder.effective());
    const bool keepsInitialValue = m_slot.kind == ValueSlot::Kind::Variable && fallback.empty();
    const std::string entered = m_slot.textIn(m_workspace.document.experiment());
    // Emptying a reference uncovers the fill that it hid, which must not appear under the user's fingers.
    const bool isBeingCleared = m_field->hasFocus() && m_field->isModified() && m_field->text().isEmpty();
    m_field->showValue(isBeingCleared ? std::string() : entered,
                       keepsInitialValue ? tr("as in the source").toStdString() : fallback);
    m_field->setModified(false);
}

void ValueRow::showBinding()
{
    const std::string &name = m_slot.parameter.name;
    const Buffer *buffer = m_slot.holdsElements() ? m_workspace.builder.input(name) : nullptr;
    const bool isOwn = buffer && !isReference(m_slot.textIn(m_workspace.builder.effective()));
    m_extent->setText(isOwn ? extentText(*buffer) : QString());
    showTables();

    m_problem->clear();
    for (const experiment::ArgumentProblem &problem : m_workspace.builder.binding().problems) {
        const bool isHere = m_slot.kind != ValueSlot::Kind::Argument || problem.launch == m_slot.launch;
        if (problem.name == name && isHere) {
            // The preview says the rest, and the button leaves little room.
            const bool hasPreview = canPreviewTable();
            const std::string message = hasPreview ? problem.error.cause : problem.error.message();
            m_problem->showMessage(
                Tone::Error,
                qtText(message.starts_with(name + ": ") ? message.substr(name.size() + 2) : message));
            if (hasPreview) {
                m_problem->addButton(tr("Preview…"), [this] { requestPreview(); });
            }
            break;
        }
    }
}

void ValueRow::showTables()
{
    const RunController &runs = m_workspace.runs;
    const std::string &name = m_slot.parameter.name;
    QStringList lines;
    for (const TableReading &table : m_workspace.builder.binding().tables) {
        if (table.name == name) {
            lines.append(qtText(table.text()));
        } else if (table.name.starts_with(name + '.') || table.name.starts_with(name + '[')) {
            lines.append(qtText(table.name + ": " + table.text()));
        }
    }
    for (const auto &table : runs.record() ? runs.record()->tables : std::vector<TableReading>()) {
        if (table.isExpectation && table.name == name) {
            lines.append(tr("Expected in the last run: %1").arg(qtText(table.text())));
        }
    }
    lines.removeDuplicates();
    m_tables->setText(lines.join('\n'));
    m_tables->setVisible(!lines.isEmpty());
}

bool ValueRow::canPreviewTable() const
{
    const std::string text = m_slot.textIn(m_workspace.builder.effective());
    if (!m_slot.holdsElements() || !readsFile(text)) {
        return false;
    }
    const Result<Value> file = parseValue(text);
    return file && isTablePath(std::string(file->head));
}

void ValueRow::requestPreview()
{
    m_workspace.selection.requestPreview(m_slot.parameter.name,
                                         m_slot.textIn(m_workspace.builder.effective()));
}

void ValueRow::fillMenu(QMenu &menu)
{
    qDeleteAll(menu.findChildren<QMenu *>(Qt::FindDirectChildrenOnly));
    menu.clear();
    if (const Type *type = namedValuesOf(m_slot)) {
        const std::vector<Enumerator> truths{{"false"}, {"true"}};
        for (const Enumerator &enumerator : type->enumerators.empty() ? truths : type->enumerators) {
            offer(menu, qtText(enumerator.name), qtText(enumerator.name));
        }
    } else {
        addFills(menu);
    }
    if (m_slot.parameter.type.kind == TypeKind::Pointer) {
        addPointerChoices(menu);
    }
    menu.addSeparator();
    offer(menu, tr("Use the Default"), {});
}

void ValueRow::addFills(QMenu &menu)
{
    const QString size = sizeText();
    const std::string value = m_slot.textIn(m_workspace.builder.effective());
    const std::string viewed(viewedBuffer(value));
    // The view of a buffer that has a name of its own shows what is imported there.
    const std::string buffer = viewed != value && isReference(viewed) ? viewed : m_slot.parameter.name;
    const auto offerFill = [&](const QString &title, const QString &text) {
        offer(menu, title + '\t' + text, qtText(withViewedBuffer(value, text.toStdString())));
    };
    offerFill(tr("Zeros"), "zeros(" + size + ")");
    offerFill(tr("Unset, as from cudaMalloc"), "empty(" + size + ")");
    offerFill(tr("A Constant"), "fill(" + size + ", 1)");
    offerFill(tr("Counting Up"), "iota(" + size + ")");
    offerFill(tr("Random"), "random(" + size + ", seed=1)");
    offerFill(tr("A Formula of the Index"), "fill(" + size + ", i % 10)");
    offerFill(tr("A List"), "[1, 2, 3]");
    menu.addAction(tr("From a File or Image…"), this,
                   [this, buffer] { m_workspace.selection.requestImport(buffer); });
    if (canPreviewTable()) {
        menu.addAction(tr("How the Table Is Read…"), this, &ValueRow::requestPreview);
    }
}

void ValueRow::addPointerChoices(QMenu &menu)
{
    menu.addSeparator();
    QMenu *others = menu.addMenu(tr("Same Buffer As"));
    for (const JobBuffer &other : m_workspace.builder.binding().job.buffers) {
        if (other.variableSymbol.empty() && other.input.name != m_slot.parameter.name) {
            offer(*others, qtText(other.input.name), qtText(other.input.name));
        }
    }
    others->setEnabled(!others->isEmpty());
    offer(menu, tr("Null Pointer"), "null");
    if (isVoidPointer(m_slot.parameter.type)) {
        addElementTypes(*menu.addMenu(tr("Element Type")));
    }
}

void ValueRow::addElementTypes(QMenu &menu)
{
    const std::string &name = m_slot.parameter.name;
    const Buffer *buffer = m_workspace.builder.input(name);
    for (const std::string &type : elementTypeNames()) {
        QAction *action = menu.addAction(qtText(type), this, [this, name, type] {
            m_workspace.document.change(tr("Set Element Type"), [&](Experiment &experiment) {
                experiment.formats[name].type = type;
            });
        });
        action->setCheckable(true);
        action->setChecked(buffer && buffer->element.name == type);
    }
}

void ValueRow::offer(QMenu &menu, const QString &title, const QString &text)
{
    menu.addAction(withoutMnemonic(title), this, [this, text] {
        m_workspace.document.change(
            tr("Fill %1").arg(qtText(m_slot.parameter.name)),
            [&](Experiment &experiment) { m_slot.setTextIn(experiment, text.toStdString()); });
        m_field->setFocus();
        m_field->end(false);
    });
}

/// The size that a new fill should have: that of the old one, as a formula where it was one.
QString ValueRow::sizeText() const
{
    static const QRegularExpression sizedFill(
        R"(^(?:(?:zeros|iota|random)\((.+?)(?:,\s*\w+\s*=.*)?|fill\((.+), (?:1|i % 10))\)$)");
    const std::string text(viewedBuffer(m_slot.textIn(m_workspace.builder.effective())));
    const QRegularExpressionMatch match = sizedFill.match(qtText(text));
    if (match.hasMatch()) {
        return match.captured(match.lastCapturedIndex());
    }
    const Buffer *buffer = m_workspace.builder.input(isReference(text) ? text : m_slot.parameter.name);
    return buffer ? shapeText(*buffer) : "256";
}

} // namespace warpglass::ui
