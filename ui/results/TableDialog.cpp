#include "ui/results/TableDialog.h"

#include "core/base/Wording.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

namespace warpglass::ui {

namespace {

/// What the box for the header holds while that is left to the reader.
constexpr int automaticHeader = -1;

/// A list whose first item leaves the option to the reader.
template <class Setting>
QComboBox *listOf(const QString &name, std::initializer_list<std::pair<QString, Setting>> items)
{
    auto *list = named<QComboBox>(name);
    list->addItem(TableDialog::tr("Automatic"));
    for (const auto &[title, setting] : items) {
        list->addItem(title, static_cast<int>(setting));
    }
    return list;
}

template <class Setting>
std::optional<Setting> settingIn(const QComboBox &list)
{
    return list.currentIndex() > 0 ? std::optional(static_cast<Setting>(list.currentData().toInt()))
                                   : std::nullopt;
}

template <class Setting>
void showSetting(QComboBox &list, std::optional<Setting> setting)
{
    const QSignalBlocker quiet(list);
    list.setCurrentIndex(setting ? list.findData(static_cast<int>(*setting)) : 0);
}

} // namespace

TableDialog::TableDialog(const QString &title, Attempt attempt, const TableOptions &options, QWidget *parent)
    : QDialog(parent)
    , m_attempt(std::move(attempt))
    , m_header(named<QSpinBox>(tr("Header rows")))
    , m_separator(listOf<Separator>(tr("Separator"), {{tr("Comma"), Separator::Comma},
                                                      {tr("Semicolon"), Separator::Semicolon},
                                                      {tr("Tab"), Separator::Tab},
                                                      {tr("Bar"), Separator::Bar},
                                                      {tr("Spaces"), Separator::Space},
                                                      {tr("None: one column"), Separator::None}}))
    , m_decimal(listOf<DecimalSign>(tr("Decimal sign"), {{tr("Point: 1,234.5"), DecimalSign::Point},
                                                         {tr("Comma: 1.234,5"), DecimalSign::Comma}}))
    , m_labels(listOf<bool>(tr("First column"), {{tr("Values"), false}, {tr("Row labels"), true}}))
    , m_rows(named<QTableWidget>(tr("Preview")))
    , m_verdict(new Banner)
    , m_choices(new QVBoxLayout)
    , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_rows->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_rows->setSelectionMode(QAbstractItemView::NoSelection);
    m_rows->setTabKeyNavigation(false);
    m_rows->setWordWrap(false);
    m_rows->horizontalHeader()->setMaximumSectionSize(fontMetrics().height() * 16);
    setLayout(boxColumn({createForm(),
                         {m_rows, 1},
                         mutedLabel(tr("Values are shown as they are read. Cells in italics are not read.")),
                         m_verdict,
                         m_choices,
                         m_buttons}));
    resize(fontMetrics().height() * 38, fontMetrics().height() * 36);

    connect(m_header, &QSpinBox::valueChanged, this, &TableDialog::read);
    for (const QComboBox *list : {m_separator, m_decimal, m_labels}) {
        connect(list, &QComboBox::currentIndexChanged, this, &TableDialog::read);
    }
    connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    setOptions(options);
}

TableOptions TableDialog::options() const
{
    const int header = m_header->value();
    return {.header = header == automaticHeader ? std::nullopt : std::optional<std::size_t>(header),
            .separator = settingIn<Separator>(*m_separator),
            .decimal = settingIn<DecimalSign>(*m_decimal),
            .labels = settingIn<bool>(*m_labels)};
}

QLayout *TableDialog::createForm()
{
    m_header->setToolTip(tr("The rows above the values, not counting comments and blank lines"));
    m_header->setRange(automaticHeader, static_cast<int>(maxHeaderRows));
    m_header->setSpecialValueText(tr("Automatic"));
    auto *form = new QFormLayout;
    form->addRow(tr("&Header rows"), m_header);
    form->addRow(tr("&Separator"), m_separator);
    form->addRow(tr("&Decimal sign"), m_decimal);
    form->addRow(tr("&First column"), m_labels);
    return form;
}

void TableDialog::setOptions(const TableOptions &options)
{
    const QSignalBlocker quiet(m_header);
    m_header->setValue(options.header ? static_cast<int>(*options.header) : automaticHeader);
    showSetting(*m_separator, options.separator);
    showSetting(*m_decimal, options.decimal);
    showSetting(*m_labels, options.labels);
    read();
}

void TableDialog::read()
{
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(false);
    m_verdict->showMessage(Tone::Neutral, tr("Reading…"));
    m_reading.run(
        [attempt = m_attempt, wanted = options()](const Progress &progress) {
            TablePreview preview;
            const Result<> outcome = attempt({wanted, &preview}, progress);
            return std::pair(outcome, preview);
        },
        [this](const std::pair<Result<>, TablePreview> &done) {
            showRows(done.second.rows);
            showChoices(done.second.choices);
            showVerdict(done.first, done.second);
        });
}

void TableDialog::showVerdict(const Result<> &outcome, const TablePreview &preview)
{
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(outcome.has_value());
    if (outcome) {
        m_verdict->showMessage(Tone::Success, qtText(preview.reading.text()));
        return;
    }
    // The title names the file, and the buttons take the place of a hint about the value's text.
    QString text = qtText(preview.choices.empty() ? outcome.error().message() : outcome.error().cause);
    if (const QString place = qtText(preview.reading.path) + ": "; text.startsWith(place)) {
        text.remove(0, place.size());
    }
    m_verdict->showMessage(preview.choices.empty() ? Tone::Error : Tone::Warning, text);
}

void TableDialog::showChoices(const std::vector<TableChoice> &choices)
{
    while (const std::unique_ptr<QLayoutItem> item{m_choices->takeAt(0)}) {
        delete item->widget();
    }
    for (const TableChoice &choice : choices) {
        auto *button = new QPushButton(qtText(capitalised(choice.meaning)));
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, [this, choice] { setOptions(choice.options); });
        m_choices->addWidget(button);
    }
}

void TableDialog::showRows(const std::vector<TablePreview::Row> &rows)
{
    QFont leftOut = font();
    leftOut.setItalic(true);
    m_rows->setColumnCount(0);
    m_rows->setRowCount(static_cast<int>(rows.size()));
    for (int row = 0; row < m_rows->rowCount(); ++row) {
        const std::vector<TablePreview::Cell> &cells = rows[row].cells;
        m_rows->setVerticalHeaderItem(row, new QTableWidgetItem(QString::number(rows[row].number)));
        m_rows->setColumnCount(std::max(m_rows->columnCount(), static_cast<int>(cells.size())));
        for (int column = 0; std::cmp_less(column, cells.size()); ++column) {
            auto *item = new QTableWidgetItem(qtText(cells[column].text));
            item->setTextAlignment(Qt::AlignVCenter
                                   | (cells[column].isValue ? Qt::AlignRight : Qt::AlignLeft));
            if (!cells[column].isValue) {
                item->setFont(leftOut);
                item->setForeground(Colors::of(palette()).muted);
            }
            m_rows->setItem(row, column, item);
        }
    }
    m_rows->resizeColumnsToContents();
}

} // namespace warpglass::ui
