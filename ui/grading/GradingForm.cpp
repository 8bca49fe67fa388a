#include "ui/grading/GradingForm.h"

#include "core/tools/lessons/Course.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace warpglass::ui {
namespace {

PathHandler into(QLineEdit *field)
{
    return [field](const QString &path) { field->setText(path); };
}

} // namespace

GradingForm::GradingForm()
    : m_rows(new QGridLayout(this))
    , m_lessons(textField(tr("Lessons to grade"),
                          tr("A folder of your own, or built-in ones such as threads,guards")))
    , m_submissions(textField(tr("Submissions"),
                              tr("The download from Moodle, Canvas, Blackboard or GitHub Classroom")))
    , m_roster(textField(tr("Roster"), tr("Optional: the class as CSV, to see who is missing")))
{
    m_rows->setContentsMargins({});
    QMenu *lessons = addRow(tr("Lessons"), m_lessons);
    connect(lessons, &QMenu::aboutToShow, this, [this, lessons] { fillLessonMenu(lessons); });
    QMenu *submissions = addRow(tr("Submissions"), m_submissions);
    submissions->addAction(tr("An &Archive…"), this, [this] {
        askWhatToOpen(this, tr("Submissions"), {tr("Archives (*.zip *.tar *.tar.gz *.tgz *.7z *.rar)")},
                      into(m_submissions));
    });
    submissions->addAction(tr("A &Folder…"), this,
                           [this] { askForFolder(this, tr("Submissions"), into(m_submissions)); });
    addRow(tr("Roster"), m_roster)->addAction(tr("A &Table…"), this, [this] {
        askWhatToOpen(this, tr("Roster"), {tr("Tables (*.csv *.tsv *.txt *.xls)")}, into(m_roster));
    });
}

GradingForm::Request GradingForm::request() const
{
    return {m_lessons->text().trimmed().toStdString(), m_submissions->text().trimmed().toStdString(),
            m_roster->text().trimmed().toStdString()};
}

QMenu *GradingForm::addRow(const QString &label, QLineEdit *field)
{
    auto *choose = new QPushButton(tr("Choose"));
    choose->setAutoDefault(false);
    choose->setMenu(new QMenu(choose));
    const int row = m_rows->rowCount();
    m_rows->addWidget(plainLabel(label), row, 0);
    m_rows->addWidget(field, row, 1);
    m_rows->addWidget(choose, row, 2);
    return choose->menu();
}

void GradingForm::fillLessonMenu(QMenu *menu)
{
    menu->clear();
    menu->addAction(tr("Your Own &Folder…"), this,
                    [this] { askForFolder(this, tr("Lessons"), into(m_lessons)); });
    menu->addAction(tr("&All Built-in Lessons"), this, [this] { m_lessons->setText("built-in"); });
    menu->addSeparator();
    const tools::Course course = tools::loadCourse(tools::builtInCourseFolder()).value_or(tools::Course());
    QStringList chosen;
    for (const tools::Lesson &lesson : course.lessons) {
        if (m_lessons->text().remove(' ').split(',').contains(qtText(lesson.id))) {
            chosen.append(qtText(lesson.id));
        }
    }
    for (const tools::Lesson &lesson : course.lessons) {
        const QString id = qtText(lesson.id);
        QAction *action =
            menu->addAction(withoutMnemonic(qtText(lesson.text.title)), this, [this, chosen, id]() mutable {
                if (!chosen.removeOne(id)) {
                    chosen.append(id);
                }
                m_lessons->setText(chosen.join(','));
            });
        action->setCheckable(true);
        action->setChecked(chosen.contains(id));
    }
}

} // namespace warpglass::ui
