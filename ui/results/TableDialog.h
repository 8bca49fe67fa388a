#pragma once

#include "core/data/tables/TableReading.h"
#include "ui/backend/Task.h"

#include <QDialog>

class QComboBox;
class QDialogButtonBox;
class QSpinBox;
class QTableWidget;
class QVBoxLayout;

namespace warpglass::ui {

class Banner;

/// Shows how a table is read, and lets the user settle its header, separator, decimal sign and labels.
/// It can be accepted only with options under which the whole table reads.
class TableDialog : public QDialog
{
    Q_OBJECT

public:
    /// Reads the table and changes nothing. It is called on another thread.
    using Attempt = std::function<Result<>(const TableRequest &, const Progress &)>;

    TableDialog(const QString &title, Attempt attempt, const TableOptions &options, QWidget *parent);

    TableOptions options() const;

private:
    QLayout *createForm();
    void setOptions(const TableOptions &options);
    void read();
    void showVerdict(const Result<> &outcome, const TablePreview &preview);
    void showChoices(const std::vector<TableChoice> &choices);
    void showRows(const std::vector<TablePreview::Row> &rows);

    Attempt m_attempt;
    Task m_reading;
    QSpinBox *m_header;
    QComboBox *m_separator;
    QComboBox *m_decimal;
    QComboBox *m_labels;
    QTableWidget *m_rows;
    Banner *m_verdict;
    QVBoxLayout *m_choices;
    QDialogButtonBox *m_buttons;
};

} // namespace warpglass::ui
