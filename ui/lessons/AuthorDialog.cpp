#include "ui/lessons/AuthorDialog.h"

#include "core/experiment/Runner.h"
#include "core/experiment/files/ExperimentFile.h"
#include "ui/lessons/LessonMarkdown.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/MessageList.h"

#include <QDir>
#include <QGridLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>

namespace warpglass::ui {

using namespace tools;

AuthorDialog::AuthorDialog(QString folder, std::optional<platform::Isolation> isolation, QWidget *parent)
    : QDialog(parent)
    , m_folder(std::move(folder))
    , m_isolation(std::move(isolation))
    , m_runner(std::make_shared<experiment::Runner>(client::ClientOptions{.keepSpare = false}))
    , m_files(new QTabWidget)
    , m_preview(new MarkdownView(tr("Preview")))
    , m_summary(new Banner)
    , m_weaknesses(named<MessageList>(tr("Weaknesses")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Lesson: %1").arg(QDir(m_folder).dirName()));
    setProperty("manualPlace", "lessons.md");
    m_summary->setObjectName("review");
    m_weaknesses->setMaximumHeight(5 * fontMetrics().height());
    m_files->tabBar()->setAccessibleName(tr("Files of the lesson"));
    addFile(tr("Text"), "lesson.md");
    addFile(tr("Starter"), "starter.cu");
    addFile(tr("Solution"), "solution.cu");
    addFile(tr("Check"), "check.toml");
    addFile(tr("Inputs"), "starter.warp.toml");

    auto *layout = new QGridLayout(this);
    layout->addWidget(m_files, 0, 0);
    layout->addWidget(m_preview, 0, 1);
    layout->addWidget(m_summary, 1, 0, 1, 2);
    layout->addWidget(m_weaknesses, 2, 0, 1, 2);
    layout->addLayout(createButtons(), 3, 0, 1, 2);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 2);
    layout->setRowStretch(0, 1);
    resize((QSize(68, 42) * fontMetrics().height()).boundedTo(parent->window()->size() * 0.92));

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(800));
    connect(&m_pause, &QTimer::timeout, this, &AuthorDialog::review);
    review();
}

void AuthorDialog::done(int result)
{
    if (save() || std::exchange(m_hasWarned, true)) {
        QDialog::done(result);
    }
}

QLayout *AuthorDialog::createButtons()
{
    auto *place = new ElidedLabel(tr("Saved as you type, in %1").arg(m_folder));
    QBoxLayout *row = boxRow({{place, 1}});
    const auto add = [this, row](const QString &text, const std::function<void()> &action) {
        auto *button = new QPushButton(text);
        button->setAutoDefault(false);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
    };
    add(tr("Try It as a Student"), [this] {
        if (save()) {
            emit tryRequested(m_folder);
            accept();
        }
    });
    add(tr("Make a Pack…"), [this] {
        if (save()) {
            emit packRequested(m_folder);
        }
    });
    add(tr("Close"), [this] { reject(); });
    return row;
}

void AuthorDialog::addFile(const QString &title, const std::string &name)
{
    const auto stored = readSource(m_folder.toStdString() + '/' + name);
    if (!stored) {
        return;
    }
    QWidget *page = nullptr;
    if (name.ends_with(".cu")) {
        auto *code = new CodeView;
        code->setCode(stored->source.text);
        code->setAutoIndent(true);
        connect(code, &QsciScintilla::textChanged, this,
                [=, this] { takeEdit(name, code->bytes(0, code->length())); });
        page = code;
    } else {
        auto *text = new QPlainTextEdit(qtText(stored->source.text));
        text->setFont(codeFont());
        connect(text, &QPlainTextEdit::textChanged, this,
                [=, this] { takeEdit(name, text->toPlainText().toStdString()); });
        page = text;
    }
    page->setAccessibleName(qtText(name));
    m_files->setTabToolTip(m_files->addTab(page, title), qtText(name));
    if (name == "lesson.md") {
        showPreview(stored->source.text);
    }
}

void AuthorDialog::takeEdit(const std::string &name, std::string text)
{
    if (name == "lesson.md") {
        showPreview(text);
    }
    m_unsaved[name] = std::move(text);
    m_reviewing.abandon();
    m_summary->showMessage(Tone::Neutral, tr("Trying the solution and the starter…"));
    m_pause.start();
}

void AuthorDialog::showPreview(const std::string &markdown)
{
    const Result<LessonText> text = parseLessonText(markdown);
    const auto whole = [](const LessonText &parts) {
        return markdownOf(parts, {parts.prediction ? parts.prediction->right : 0, parts.hints.size(), true});
    };
    m_preview->showMarkdown(text ? whole(*text) : qtText(text.error().message()), m_folder);
}

bool AuthorDialog::save()
{
    if (const Result<> saved = platform::writeFilesInto(m_folder.toStdString(), m_unsaved); !saved) {
        m_summary->showMessage(Tone::Error, tr("Your edits are not saved."), qtText(saved.error().message()));
        return false;
    }
    m_unsaved.clear();
    return true;
}

void AuthorDialog::review()
{
    if (!save()) {
        return;
    }
    m_summary->showMessage(Tone::Neutral, tr("Trying the solution and the starter…"));
    m_summary->showProgress();
    m_reviewing.run(
        [folder = m_folder.toStdString(), isolation = m_isolation, runner = m_runner](
            const Progress &progress) { return reviewLesson(folder, {*runner, isolation, progress.stop}); },
        [this](const Result<LessonReview> &outcome) { showReview(outcome); });
}

void AuthorDialog::showReview(const Result<LessonReview> &review)
{
    QList<Message> messages;
    for (const auto &[severity, message] : review ? review->weaknesses : std::vector<Weakness>()) {
        messages.append({toneOf(severity), qtText(message)});
    }
    m_weaknesses->setMessages(messages);
    m_weaknesses->setVisible(!messages.isEmpty());
    if (!review) {
        m_summary->showMessage(Tone::Error, qtText(review.error().message()));
        return;
    }
    const QString starter = review->starterFailure.empty()
                                ? QString()
                                : tr("The starter is told: %1").arg(qtText(review->starterFailure));
    m_summary->showMessage(messages.isEmpty() ? Tone::Success : Tone::Warning,
                           messages.isEmpty() ? tr("Nothing weak was found.") : tr("Not ready yet."),
                           starter);
}

} // namespace warpglass::ui
