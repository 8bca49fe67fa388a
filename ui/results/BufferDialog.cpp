#include "ui/results/BufferDialog.h"

#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ValueField.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

#include <fmt/format.h>

namespace warpglass::ui {

using experiment::Expectation;

namespace {

/// The first rows of the list. Each later one is a reference kernel, whose name is its data.
enum SourceRow { Nothing, Values };

std::optional<double> toleranceIn(const ValueField &field)
{
    bool isNumber = field.text().trimmed().isEmpty();
    QLocale plain = QLocale::c();
    plain.setNumberOptions(QLocale::RejectGroupSeparator);
    const double number = isNumber ? 0 : plain.toDouble(field.text(), &isNumber);
    return isNumber && number >= 0 ? std::optional(number) : std::nullopt;
}

} // namespace

BufferDialog::BufferDialog(Workspace &workspace, std::string buffer, QWidget *parent)
    : QDialog(parent)
    , m_workspace(workspace)
    , m_buffer(std::move(buffer))
    , m_shape(new ValueField(tr("Shape")))
    , m_source(named<QComboBox>(tr("Expect")))
    , m_values(new ValueField(tr("Expected values")))
    , m_absolute(new ValueField(tr("Absolute tolerance")))
    , m_relative(new ValueField(tr("Relative tolerance")))
    , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Shape and Expectation of %1").arg(qtText(m_buffer)));
    auto *form = new QFormLayout(this);
    form->addRow(tr("&Shape"), m_shape);
    form->addRow(QString(), noteLabel(tr("Up to three formulas, outermost first: height, width")));
    form->addRow(tr("&Expect"), m_source);
    form->addRow(tr("&Values"), m_values);
    form->addRow(QString(), noteLabel(tr("[1, 2, 3] or fill(n, 2 * i) or @expected.npy")));
    form->addRow(tr("&Absolute tolerance"), m_absolute);
    form->addRow(tr("&Relative tolerance"), m_relative);
    form->addRow(m_buttons);
    setMinimumWidth(fontMetrics().height() * 36);
    load();
    updateControls();

    connect(m_source, &QComboBox::currentIndexChanged, this, &BufferDialog::updateControls);
    for (const ValueField *field : {m_values, m_absolute, m_relative}) {
        connect(field, &ValueField::valueEdited, this, &BufferDialog::updateControls);
    }
    connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] {
        m_workspace.document.change(tr("Set Shape and Expectation"),
                                    [this](auto &experiment) { store(experiment); });
    });
}

void BufferDialog::load()
{
    experiment::Experiment entered = m_workspace.document.experiment();
    const Buffer *input = m_workspace.builder.input(m_buffer);
    m_shape->showValue(entered.formats[m_buffer].shape,
                       input ? shapeText(*input).toStdString() : std::string());

    const Expectation &expectation = entered.expectations[m_buffer];
    m_source->addItems({tr("Nothing"), tr("These values")});
    m_source->setCurrentIndex(expectation.values.empty() ? Nothing : Values);
    const auto offerKernel = [this](const QString &name) {
        if (m_source->findData(name) < 0) {
            m_source->addItem(tr("What the kernel %1 gives").arg(name), name);
        }
    };
    if (expectation.reference) {
        offerKernel(qtText(expectation.reference->kernel));
        m_source->setCurrentIndex(m_source->count() - 1);
    }
    for (const KernelInfo &kernel : m_workspace.builder.program()->kernels) {
        offerKernel(qtText(kernel.name));
    }
    const auto numberText = [](double number) {
        return number == 0 ? std::string() : fmt::format("{}", number);
    };
    m_values->showValue(expectation.values, {});
    m_absolute->showValue(numberText(expectation.tolerance.absolute), "0");
    m_relative->showValue(numberText(expectation.tolerance.relative), "0");
}

void BufferDialog::updateControls()
{
    const int source = m_source->currentIndex();
    m_values->setEnabled(source == Values);
    m_absolute->setEnabled(source != Nothing);
    m_relative->setEnabled(source != Nothing);
    const bool isComplete = toleranceIn(*m_absolute) && toleranceIn(*m_relative)
                            && (source != Values || !m_values->text().trimmed().isEmpty());
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(source == Nothing || isComplete);
}

void BufferDialog::store(experiment::Experiment &experiment) const
{
    experiment.formats[m_buffer].shape = m_shape->text().trimmed().toStdString();
    std::erase_if(experiment.formats,
                  [](const auto &entry) { return entry.second == experiment::BufferFormat(); });
    if (m_source->currentIndex() == Nothing) {
        experiment.expectations.erase(m_buffer);
        return;
    }
    Expectation &expectation = experiment.expectations[m_buffer];
    expectation.tolerance = {*toleranceIn(*m_absolute), *toleranceIn(*m_relative)};
    if (m_source->currentIndex() == Values) {
        expectation.values = m_values->text().trimmed().toStdString();
        expectation.reference.reset();
    } else {
        expectation.values.clear();
        expectation.reference = expectation.reference.value_or(experiment::Launch());
        expectation.reference->kernel = m_source->currentData().toString().toStdString();
    }
}

} // namespace warpglass::ui
