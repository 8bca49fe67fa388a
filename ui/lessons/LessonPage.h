#pragma once

#include <QWidget>

#include <optional>

class QLabel;
class QPushButton;
class QToolButton;

namespace warpglass::ui {

class Banner;
class LessonSession;
class MarkdownView;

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
    void follow(const QUrl &link);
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
    MarkdownView *m_view;
    Banner *m_verdict;
    QToolButton *m_main; ///< Checks, or leads on once the check has passed.
    QPushButton *m_hint;
    QPushButton *m_showMe;
    QAction *m_solution = nullptr;
    std::optional<std::size_t> m_prediction;
    bool m_showsAfterword = false;
};

} // namespace warpglass::ui
