#include "ui/lessons/LessonsPanel.h"

#include "ui/lessons/ContentsPage.h"
#include "ui/lessons/LessonPage.h"
#include "ui/lessons/LessonSession.h"
#include "ui/widgets/Controls.h"

#include <QStackedWidget>

namespace warpglass::ui {

LessonsPanel::LessonsPanel(Workspace &workspace, Storage &storage)
    : m_lessonSession(new LessonSession(workspace, storage))
{
    m_lessonSession->setParent(this);
    auto *pages = new QStackedWidget;
    auto *contents = new ContentsPage(*m_lessonSession);
    auto *lesson = new LessonPage(*m_lessonSession);
    pages->addWidget(contents);
    pages->addWidget(lesson);
    setLayout(boxColumn({pages}));
    layout()->setContentsMargins(8, 4, 4, 6);

    const auto turnTo = [this, pages](QWidget *page) {
        pages->setCurrentWidget(page);
        setFocusProxy(page);
    };
    turnTo(contents);
    connect(m_lessonSession, &LessonSession::lessonChanged, this, [=, this] {
        turnTo(isLessonOpen() ? static_cast<QWidget *>(lesson) : contents);
        emit lessonChanged();
    });
    connect(lesson, &LessonPage::contentsRequested, this, [=] { turnTo(contents); });
    connect(lesson, &LessonPage::placeRequested, this, &LessonsPanel::follow);
    connect(m_lessonSession, &LessonSession::openRequested, this, &LessonsPanel::openRequested);
}

bool LessonsPanel::isLessonOpen() const
{
    return m_lessonSession->lesson() != nullptr;
}

void LessonsPanel::addCourse(const QString &path)
{
    m_lessonSession->addCourse(path);
}

QSize LessonsPanel::sizeHint() const
{
    return {fontMetrics().height() * 22, fontMetrics().height() * 30};
}

void LessonsPanel::follow(const QString &place)
{
    // In the order of LessonLink.
    const QStringList words{"launch", "threads", "access", "buffer", "results", "counters", "host-code"};
    if (words.contains(place)) {
        emit linkFollowed(static_cast<LessonLink>(words.indexOf(place)));
    }
}

} // namespace warpglass::ui
