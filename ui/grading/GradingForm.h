#pragma once

#include <QWidget>

class QGridLayout;
class QLineEdit;
class QMenu;

namespace warpglass::ui {

/// What to grade: the arguments of `warpglass grade`, to type or to pick.
class GradingForm : public QWidget
{
    Q_OBJECT

public:
    struct Request
    {
        std::string lessons;
        std::string submissions;
        std::string roster; ///< May be empty.
    };

    GradingForm();

    Request request() const;

private:
    QMenu *addRow(const QString &label, QLineEdit *field);
    void fillLessonMenu(QMenu *menu);

    QGridLayout *m_rows;
    QLineEdit *m_lessons;
    QLineEdit *m_submissions;
    QLineEdit *m_roster;
};

} // namespace warpglass::ui
