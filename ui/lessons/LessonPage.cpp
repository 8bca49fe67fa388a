#include "ui/lessons/LessonPage.h"

#include "core/experiment/files/ExperimentFile.h"
#include "ui/lessons/LessonMarkdown.h"
#include "ui/lessons/LessonSession.h"
#include "ui/lessons/SolutionDialog.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/FlatStyle.h"
#include "ui/widgets/MarkdownView.h"

#include <QMenu>
#include <QPushButton>
#include <QShortcut>

#include <utility>

namespace warpglass::ui {

using tools::Assessment;
using tools::Lesson;
using tools::Verdict;

namespace {

Tone toneOf(Verdict verdict)
{
    if (verdict == Verdict::Passed) {
        return Tone::Success;
    }
    return verdict == Verdict::OverBudget ? Tone::Warning : Tone::Error;
}

} // namespace

LessonPage::LessonPage(LessonSession &lessonSession)
    : m_lessonSession(lessonSession)
    , m_state(mutedLabel())
    , m_view(new MarkdownView(tr("Lesson text")))
    , m_verdict(new Banner(Banner::Size::Headline))
    , m_main(new QToolButton)
    , m_hint(new QPushButton)
    , m_showMe(new QPushButton(tr("Show Me")))
{
    m_verdict->setObjectName("lessonVerdict");
    setFocusProxy(m_view);
    flushColumn(this, {createHeader(), {m_view, 1}, m_verdict, createButtons()}, 6);

    connect(m_view, &MarkdownView::linkFollowed, this, &LessonPage::follow);
    connect(&lessonSession, &LessonSession::lessonChanged, this, &LessonPage::showLesson);
    connect(&lessonSession, &LessonSession::assessmentChanged, this, &LessonPage::showAssessment);
}

QLayout *LessonPage::createHeader()
{
    QToolButton *contents = iconButton(Glyph::Book, tr("All Lessons"));
    contents->setText(tr("All Lessons"));
    contents->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(contents, &QToolButton::clicked, this, &LessonPage::contentsRequested);

    QToolButton *more = iconButton(Glyph::More, tr("More for this lesson"));
    auto *menu = new QMenu(more);
    m_solution = menu->addAction(tr("Show the &Solution"), this, &LessonPage::showSolution);
    menu->addAction(tr("Restore the &Inputs"), &m_lessonSession, &LessonSession::restoreInputs);
    menu->addAction(tr("&Restart the Lesson"), &m_lessonSession, &LessonSession::startAgain);
    menu->addSeparator();
    menu->addAction(tr("Save a Copy to &Hand In…"), this, &LessonPage::saveCopy);
    more->setMenu(menu);

    return boxRow({contents, spacer, m_state, more});
}

QLayout *LessonPage::createButtons()
{
    m_main->setFocusPolicy(Qt::StrongFocus);
    m_main->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    FlatStyle::makePrimary(m_main);
    connect(new QShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_Return, this), &QShortcut::activated,
            &m_lessonSession, &LessonSession::check);
    m_showMe->setToolTip(tr("Run the inputs that failed, and go to what is wrong"));
    connect(m_main, &QToolButton::clicked, this, &LessonPage::checkOrContinue);
    connect(m_hint, &QPushButton::clicked, this, &LessonPage::giveHint);
    connect(m_showMe, &QPushButton::clicked, this, [this] {
        const Assessment failure = m_lessonSession.assessment()->value();
        m_lessonSession.showFailure();
        if (failure.verdict == Verdict::OverBudget || failure.cell) {
            emit placeRequested(failure.cell ? "results" : "counters");
        }
    });
    // Or the panel would widen at the first failure.
    QSizePolicy keepsRoom = m_showMe->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    m_showMe->setSizePolicy(keepsRoom);
    return boxRow({m_main, m_showMe, spacer, m_hint});
}

void LessonPage::follow(const QUrl &link)
{
    if (link.scheme() == "show") {
        emit placeRequested(link.path());
    } else if (link.scheme() == "predict") {
        m_prediction = link.path().toUInt();
        showText();
    }
}

void LessonPage::showLesson()
{
    m_prediction.reset();
    m_showsAfterword =
        m_lessonSession.lesson() && m_lessonSession.lessonProgress().hasPassed(*m_lessonSession.lesson());
    showAssessment();
}

void LessonPage::showText()
{
    const Lesson &lesson = *m_lessonSession.lesson();
    const tools::LessonText &text = lesson.text;
    const std::size_t shown = m_lessonSession.lessonProgress().hintsShown(lesson);
    m_view->showMarkdown(markdownOf(text, {m_prediction, shown, m_showsAfterword}), qtText(lesson.folder));
    const bool hasMore = shown < text.hints.size();
    m_solution->setVisible(lesson.solution.has_value());
    m_hint->setEnabled(hasMore || lesson.solution);
    m_hint->setText(hasMore || !lesson.solution ? tr("Hint") : tr("Solution"));
    m_hint->setToolTip(hasMore ? tr("Show hint %1 of %2").arg(shown + 1).arg(text.hints.size()) : QString());
}

void LessonPage::showAssessment()
{
    const Lesson *lesson = m_lessonSession.lesson();
    if (!lesson) {
        return;
    }
    const bool hasPassed = m_lessonSession.lessonProgress().hasPassed(*lesson);
    const bool hasJustPassed = hasPassed && !std::exchange(m_showsAfterword, true);
    const auto &assessment = m_lessonSession.assessment();
    const bool hasFailed = assessment && *assessment && !(*assessment)->passed();
    m_state->setText(hasPassed ? tr("✓ Passed") : QString());
    m_showMe->setVisible(hasFailed && ((*assessment)->failedCase || (*assessment)->line));
    if (m_lessonSession.isSolved()) {
        m_main->setText(m_lessonSession.nextLesson() ? tr("Next Lesson") : tr("Finish"));
        m_main->setToolTip({});
    } else {
        m_main->setText(tr("Check Answer"));
        m_main->setToolTip(tr("Try your code on several inputs (Ctrl+Shift+Enter)"));
    }
    showVerdict();
    showText();
    if (hasJustPassed && !lesson->text.afterword.empty()) {
        layout()->activate(); // The verdict takes some of the text's room.
        m_view->scrollToLastHeading();
    }
}

void LessonPage::showVerdict()
{
    const auto &assessment = m_lessonSession.assessment();
    if (m_lessonSession.isChecking()) {
        m_verdict->showMessage(Tone::Neutral, tr("Checking…"));
        m_verdict->showProgress();
    } else if (!assessment) {
        m_verdict->clear();
    } else if (!*assessment) {
        m_verdict->showMessage(Tone::Error, qtText(assessment->error().message()));
    } else if (const Assessment &last = **assessment; m_lessonSession.isAssessmentCurrent()) {
        m_verdict->showMessage(toneOf(last.verdict), qtText(verdictTitle(last.verdict)), qtText(last.text()));
    } else {
        m_verdict->showMessage(Tone::Neutral, tr("Before your last edit"), qtText(last.text()));
    }
}

void LessonPage::checkOrContinue()
{
    if (!m_lessonSession.isSolved()) {
        m_lessonSession.check();
    } else if (const Lesson *next = m_lessonSession.nextLesson()) {
        m_lessonSession.open(*next);
    } else {
        emit contentsRequested();
    }
}

void LessonPage::giveHint()
{
    const Lesson &lesson = *m_lessonSession.lesson();
    const std::size_t shown = m_lessonSession.lessonProgress().hintsShown(lesson);
    if (shown == lesson.text.hints.size()) {
        showSolution();
        return;
    }
    m_lessonSession.lessonProgress().noteHintsShown(lesson, shown + 1);
    showText();
    m_view->scrollToLastHeading();
}

void LessonPage::showSolution()
{
    delete findChild<SolutionDialog *>();
    auto *dialog = new SolutionDialog(*m_lessonSession.lesson(), this);
    connect(dialog, &QDialog::accepted, &m_lessonSession, &LessonSession::takeSolution);
    connect(&m_lessonSession, &LessonSession::lessonChanged, dialog, &QDialog::reject);
    dialog->show();
}

void LessonPage::saveCopy()
{
    const bool hasExperiment = m_lessonSession.lesson()->rules.takesStudentsLaunch;
    const auto saveTo = [this, hasExperiment](const QString &path) {
        const QString beside = qtText(experiment::experimentPathFor(path.toStdString()));
        askToReplace(this, hasExperiment ? beside : QString(),
                     [this, path] { m_lessonSession.saveCopy(path); });
    };
    askWhereToSave(this, tr("Save a Copy to Hand In"), qtText(m_lessonSession.lesson()->id + ".cu"),
                   {tr("CUDA source (*.cu)")}, saveTo);
}

} // namespace warpglass::ui
