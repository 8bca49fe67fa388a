#pragma once

#include "core/tools/lessons/Lesson.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QMenu;

namespace warpglass::ui {

class LessonSession;
struct ListedCourse;

/// The lessons of all courses, with how far the student has come in each.
class ContentsPage : public QWidget
{
    Q_OBJECT

public:
    explicit ContentsPage(LessonSession &lessonSession);

private:
    void refresh();
    void addCourse(const ListedCourse &course, bool withHeading);
    void addNote(const QString &text, const QFont &font);
    void fillMenu(QMenu *menu);

    LessonSession &m_lessonSession;
    QLabel *m_tally;
    QListWidget *m_list;
    std::vector<const tools::Lesson *> m_lessons; ///< For each row. Null for a heading or an error.
};

} // namespace warpglass::ui
