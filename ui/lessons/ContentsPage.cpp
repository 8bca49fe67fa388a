#include "ui/lessons/ContentsPage.h"

#include "ui/lessons/LessonSession.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QMenu>

#include <algorithm>

namespace warpglass::ui {

using tools::Lesson;

namespace {

/// Keeps the titles in line with those that have a tick.
QIcon blankIcon()
{
    constexpr int largerThanAnyRow = 64;
    QPixmap blank(largerThanAnyRow, largerThanAnyRow);
    blank.fill(Qt::transparent);
    return blank;
}

} // namespace

ContentsPage::ContentsPage(LessonSession &lessonSession)
    : m_lessonSession(lessonSession)
    , m_tally(mutedLabel())
    , m_list(named<QListWidget>(tr("Lessons")))
{
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setWordWrap(true);
    m_list->setSpacing(3);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->viewport()->setCursor(Qt::PointingHandCursor);
    setFocusProxy(m_list);
    QToolButton *more = iconButton(Glyph::More, tr("Other lessons"));
    more->setMenu(new QMenu(more));

    QBoxLayout *header = boxRow({{headingLabel(tr("Lessons")), 1}, m_tally, more});
    flushColumn(this, {header, {m_list, 1}}, 6);

    const auto open = [this](const QModelIndex &index) {
        if (const Lesson *lesson = m_lessons.at(index.row())) {
            m_lessonSession.open(*lesson);
        }
    };
    connect(m_list, &QListWidget::clicked, this, open);
    connect(m_list, &QListWidget::activated, this, open);
    connect(more->menu(), &QMenu::aboutToShow, this, [this, more] { fillMenu(more->menu()); });
    connect(&lessonSession, &LessonSession::coursesChanged, this, &ContentsPage::refresh);
    onEvents(this, {QEvent::Show}, [this] { refresh(); });
}

void ContentsPage::refresh()
{
    m_list->clear();
    m_lessons.clear();
    for (const ListedCourse &course : m_lessonSession.courses()) {
        addCourse(course, m_lessonSession.courses().size() > 1);
    }
    const auto isPassed = [this](const Lesson *lesson) {
        return lesson && m_lessonSession.lessonProgress().hasPassed(*lesson);
    };
    m_tally->setText(tr("%1 of %2 passed")
                         .arg(std::ranges::count_if(m_lessons, isPassed))
                         .arg(std::ssize(m_lessons) - std::ranges::count(m_lessons, nullptr)));
    const auto suggested = std::ranges::find_if(m_lessons, [&](const Lesson *lesson) {
        return m_lessonSession.lesson() ? lesson == m_lessonSession.lesson() : lesson && !isPassed(lesson);
    });
    m_list->setCurrentRow(static_cast<int>(suggested - m_lessons.begin()));
}

void ContentsPage::addCourse(const ListedCourse &course, bool withHeading)
{
    if (withHeading) {
        addNote(&course == m_lessonSession.courses().data() ? tr("Warpglass") : QDir(course.folder).dirName(),
                boldFont());
    }
    if (!course.course) {
        addNote(qtText(course.course.error().message()), {});
        return;
    }
    int number = 0;
    for (const Lesson &lesson : course.lessons()) {
        if (const tools::CoursePart *part = course.course->partStartingAt(lesson)) {
            addNote(qtText(part->text()), boldFont());
        }
        const bool hasPassed = m_lessonSession.lessonProgress().hasPassed(lesson);
        auto *item =
            new QListWidgetItem(hasPassed ? icon(Tone::Success) : blankIcon(),
                                QString("%1. %2").arg(++number).arg(qtText(lesson.text.title)), m_list);
        item->setData(Qt::AccessibleDescriptionRole, hasPassed ? tr("Passed") : QString());
        m_lessons.push_back(&lesson);
    }
}

void ContentsPage::addNote(const QString &text, const QFont &font)
{
    auto *item = new QListWidgetItem(text, m_list);
    item->setFlags(Qt::ItemIsEnabled);
    item->setFont(font);
    m_lessons.push_back(nullptr);
}

void ContentsPage::fillMenu(QMenu *menu)
{
    menu->clear();
    const auto add = std::bind_front(&LessonSession::addCourse, &m_lessonSession);
    menu->addAction(tr("&Add Lessons from a Folder…"), this,
                    [this, add] { askForFolder(this, tr("Add Lessons from a Folder"), add); });
    menu->addAction(tr("Add Lessons from a &Pack…"), this, [this, add] {
        askWhatToOpen(this, tr("Add Lessons from a Pack"), {tr("Packs of lessons (*.warplessons)")}, add);
    });
    for (const QString &folder : m_lessonSession.lessonProgress().courses()) {
        menu->addAction(tr("Take %1 off the List").arg(withoutMnemonic(QDir(folder).dirName())), this,
                        [this, folder] { m_lessonSession.removeCourse(folder); });
    }
}

} // namespace warpglass::ui
