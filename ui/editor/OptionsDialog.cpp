#include "ui/editor/OptionsDialog.h"

#include "ui/document/Document.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace warpglass::ui {
namespace {

QPlainTextEdit *makeList(const QString &name, const QString &example)
{
    auto *list = named<QPlainTextEdit>(name);
    list->setPlaceholderText(example);
    list->setFont(codeFont());
    list->setTabChangesFocus(true);
    list->setFixedHeight(list->fontMetrics().lineSpacing() * 5);
    return list;
}

void showItems(QPlainTextEdit &list, const std::vector<std::string> &items)
{
    for (const std::string &item : items) {
        list.appendPlainText(qtText(item));
    }
}

/// People paste these from a command line, so each may start with its flag.
QStringList itemsOf(const QPlainTextEdit &list, const QString &flag)
{
    QStringList items;
    for (const QString &line : list.toPlainText().split('\n')) {
        for (const QString &item : (' ' + line).split(' ' + flag)) {
            items.append(item.trimmed());
        }
    }
    items.removeAll(QString());
    return items;
}

} // namespace

OptionsDialog::OptionsDialog(Document &document, QWidget *parent)
    : QDialog(parent)
    , m_document(document)
    , m_standard(named<QComboBox>(tr("Language")))
    , m_fastMath(new QCheckBox(tr("&Fast math: quicker and less exact")))
    , m_debug(new QCheckBox(tr("Do not &optimise, as with -G")))
    , m_registers(named<QSpinBox>(tr("Registers for each thread")))
    , m_stack(named<QSpinBox>(tr("Stack for each thread")))
    , m_defines(makeList(tr("Defines"), tr("One to a line, such as TILE=16")))
    , m_includePaths(makeList(tr("Include folders"), tr("One to a line, such as ../common")))
    , m_problem(new Banner)
{
    setWindowTitle(tr("Compile Options"));
    setAttribute(Qt::WA_DeleteOnClose);
    using enum LanguageStandard;
    for (const LanguageStandard standard : {Cpp11, Cpp14, Cpp17, Cpp20}) {
        m_standard->addItem(QString("C++%1").arg(static_cast<int>(standard)), static_cast<int>(standard));
    }
    m_registers->setRange(0, mostRegisters);
    m_registers->setSingleStep(8);
    m_registers->setSpecialValueText(tr("No limit"));
    m_stack->setRange(defaultStackBytes, mostStackBytes);
    m_stack->setSingleStep(defaultStackBytes);
    m_stack->setSuffix(tr(" bytes"));
    m_stack->setToolTip(
        tr("Only recursion and calls through pointers need more than a GPU gives by default"));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &OptionsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *form = new QFormLayout(this);
    form->addRow(tr("&Language"), m_standard);
    form->addRow(QString(), m_fastMath);
    form->addRow(QString(), m_debug);
    form->addRow(tr("&Registers for each thread"), m_registers);
    form->addRow(tr("&Stack for each thread"), m_stack);
    form->addRow(tr("&Defines"), m_defines);
    form->addRow(tr("&Include folders"), m_includePaths);
    form->addRow(m_problem);
    form->addRow(buttons);
    setMinimumWidth(fontMetrics().averageCharWidth() * 80);
    showOptions(document.experiment().options);
}

void OptionsDialog::accept()
{
    const Result<CompileOptions> options = entered();
    if (!options) {
        m_problem->showMessage(Tone::Error, qtText(options.error().cause), qtText(options.error().hint));
        return;
    }
    m_document.change(tr("Compile Options"),
                      [&](experiment::Experiment &experiment) { experiment.options = *options; });
    QDialog::accept();
}

void OptionsDialog::showOptions(const CompileOptions &options)
{
    m_standard->setCurrentIndex(m_standard->findData(static_cast<int>(options.standard)));
    m_fastMath->setChecked(options.fastMath);
    m_debug->setChecked(options.debug);
    m_registers->setValue(options.maxRegisters.value_or(0));
    m_stack->setValue(options.stackBytes.value_or(defaultStackBytes));
    showItems(*m_defines, options.defines);
    showItems(*m_includePaths, options.includePaths);
}

Result<CompileOptions> OptionsDialog::entered() const
{
    CompileOptions options{.fastMath = m_fastMath->isChecked(),
                           .debug = m_debug->isChecked(),
                           .standard = static_cast<LanguageStandard>(m_standard->currentData().toInt())};
    if (m_registers->value() > 0) {
        options.maxRegisters = m_registers->value();
    }
    if (m_stack->value() != m_stack->minimum()) {
        options.stackBytes = m_stack->value();
    }
    for (const QString &define : itemsOf(*m_defines, "-D")) {
        options.defines.push_back(define.toStdString());
    }
    const QDir beside = QFileInfo(qtText(m_document.experiment().source.path)).absoluteDir();
    for (const QString &folder : itemsOf(*m_includePaths, "-I")) {
        options.includePaths.push_back(QDir::cleanPath(beside.absoluteFilePath(folder)).toStdString());
    }
    WARPGLASS_TRY(options.check());
    return options;
}

QString optionsText(const CompileOptions &options)
{
    QStringList flags;
    if (options.standard != CompileOptions().standard) {
        flags.append(QString("-std=c++%1").arg(static_cast<int>(options.standard)));
    }
    if (options.fastMath) {
        flags.append("-use_fast_math");
    }
    if (options.debug) {
        flags.append("-G");
    }
    if (options.maxRegisters) {
        flags.append(QString("-maxrregcount=%1").arg(*options.maxRegisters));
    }
    if (options.stackBytes) {
        flags.append(QString("--stack %1").arg(*options.stackBytes));
    }
    for (const std::string &define : options.defines) {
        flags.append("-D" + qtText(define));
    }
    for (const std::string &folder : options.includePaths) {
        flags.append("-I" + qtText(folder));
    }
    return flags.join(' ');
}

} // namespace warpglass::ui
