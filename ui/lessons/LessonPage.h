#pragma once

#include <QWidget>

class QLabel;
class QPushButton;
class QToolButton;

namespace warpglass::ui {

class Banner;
class LessonSession;
class LessonView;

/// The open lesson: its text, the hints so far, and the verdict of its check.
class LessonPage : public QWidget
{
    Q_OBJECT

public:
    explicit LessonPage(LessonSession &lessonSession);

signals:
    void contentsRequested();
    void placeRequested(const QString &place);

private:
    QLayout *createHeader();
    QLayout *createButtons();
    void showLesson();
    void showText();
    void showAssessment();
    void showVerdict();
    void checkOrContinue();
    void giveHint();
    void showSolution();
    void saveCopy();

    LessonSession &m_lessonSession;
    QLabel *m_state;
    LessonView *m_view;
    Banner *m_verdict;
    QToolButton *m_main; ///< Checks, or leads on once the check has passed.
    QPushButton *m_hint;
    QPushButton *m_showMe;
    bool m_showsAfterword = false;
};

} // namespace warpglass::ui
