#pragma once

#include "ui/backend/Task.h"
#include "ui/grading/ClassModel.h"

#include <QDialog>
#include <QSortFilterProxyModel>

class QPushButton;
class QTableView;

namespace warpglass::ui {

class Banner;
class GradingForm;
class MessageList;

/// A copy of a submission, and how to see its fault.
struct OpenedSubmission
{
    QString path;
    int line = 0;                     ///< 0 if the fault has none.
    std::optional<QString> arguments; ///< Set for a whole program.
};

/// Grades a class, and shows its table and its commonest mistakes. Closing it only hides it.
class GradingDialog : public QDialog
{
    Q_OBJECT

public:
    explicit GradingDialog(QWidget *parent);

signals:
    void openRequested(const warpglass::ui::OpenedSubmission &submission);

private:
    QWidget *createResults();
    void gradeOrStop();
    void takeBook(Result<tools::Gradebook> book);
    void showGradeAt(const QModelIndex &index);
    void open(const tools::Grade *grade);
    void saveReports(const QString &folder);

    GradingForm *m_form;
    QPushButton *m_grade;
    QPushButton *m_save;
    Banner *m_status;
    Banner *m_detail;
    QTableView *m_table;
    MessageList *m_mistakeList;
    ClassModel m_model;
    QSortFilterProxyModel m_sorted;
    std::vector<tools::CommonMistake> m_mistakes;
    Task m_grading;
    Task m_writing;
};

} // namespace warpglass::ui
