#include "ui/grading/GradingDialog.h"

#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/tools/grading/Grader.h"
#include "core/tools/grading/Reports.h"
#include "ui/grading/GradingForm.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/MessageList.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace warpglass::ui {

using namespace tools;

namespace {

Result<Gradebook> gradeClass(const GradingForm::Request &request, const Progress &progress)
{
    if (request.lessons.empty() || request.submissions.empty()) {
        return fail(ErrorCode::BadArgument, "Choose the lessons and the submissions first.");
    }
    const Result<Course> course = findCourse(request.lessons);
    WARPGLASS_TRY(course);
    std::optional<Roster> roster;
    if (!request.roster.empty()) {
        Result<Roster> loaded = loadRoster(request.roster);
        WARPGLASS_TRY(loaded);
        roster = std::move(*loaded);
    }
    const Result<SubmissionSet> handIn = findSubmissions({request.submissions}, progress);
    WARPGLASS_TRY(handIn);
    return gradeSubmissions(*course, *handIn, std::move(roster), {}, progress);
}

/// The folder must be new, so that no report replaces a roster or a submission.
Result<> writeReports(const Gradebook &book, const std::filesystem::path &folder)
{
    if (platform::pathExists(folder)) {
        return fail(ErrorCode::BadFile, folder.string() + " is there already.",
                    "Give the reports' folder a new name.");
    }
    const Result<std::string> table = importTableOf(book, book.id);
    WARPGLASS_TRY(table);
    WARPGLASS_TRY(platform::writeFilesInto(
        folder,
        {{"gradebook.csv", *table}, {"grades.csv", csvReportOf(book)}, {"grades.html", htmlReportOf(book)}}));
    return platform::writeFilesInto(folder / "feedback", feedbackPagesOf(book));
}

} // namespace

GradingDialog::GradingDialog(QWidget *parent)
    : QDialog(parent)
    , m_form(new GradingForm)
    , m_grade(new QPushButton(tr("Grade")))
    , m_save(new QPushButton(tr("Save the Reports…")))
    , m_status(new Banner)
    , m_detail(new Banner)
    , m_table(named<QTableView>(tr("Class")))
    , m_mistakeList(named<MessageList>(tr("Commonest mistakes")))
{
    setWindowTitle(tr("Grade a Class"));
    setProperty("manualPlace", "grading.md");
    m_status->setObjectName("gradingStatus");
    m_grade->setDefault(true);
    m_save->setEnabled(false);
    QBoxLayout *buttons = boxRow({m_grade, spacer, m_save});
    setLayout(boxColumn({m_form, buttons, m_status, {createResults(), 1}, m_detail}));
    resize((QSize(66, 40) * fontMetrics().height()).boundedTo(parent->window()->size() * 0.92));

    connect(m_grade, &QPushButton::clicked, this, &GradingDialog::gradeOrStop);
    connect(m_save, &QPushButton::clicked, this, [this] {
        askWhereToSave(this, tr("Name a New Folder for the Reports"), qtText(m_model.book()->id + "-reports"),
                       {tr("Folder (*)")}, std::bind_front(&GradingDialog::saveReports, this));
    });
    connect(&m_grading, &Task::busyChanged, this,
            [this] { m_grade->setText(m_grading.isBusy() ? tr("Stop") : tr("Grade")); });
    connect(&m_grading, &Task::progressed, this, [this](const QString &what, int done) {
        m_status->showMessage(Tone::Neutral, what.isEmpty() ? tr("Grading…")
                                                            : QString("%1: %2%").arg(what).arg(
                                                                  100 * done / Task::fullProgress));
    });
}

QWidget *GradingDialog::createResults()
{
    m_sorted.setSourceModel(&m_model);
    m_sorted.setSortRole(ClassModel::sortRole);
    m_sorted.setSortLocaleAware(true);
    m_table->setModel(&m_sorted);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    m_mistakeList->setEmptyText(tr("None so far. A click on one opens an example of it."));

    auto *side = new QWidget;
    flushColumn(side, {headingLabel(tr("Commonest mistakes")), {m_mistakeList, 1}});
    auto *splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(side);
    splitter->setSizes({6500, 3500});

    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &GradingDialog::showGradeAt);
    connect(m_table, &QTableView::doubleClicked, this,
            [this](const QModelIndex &index) { open(m_model.gradeAt(m_sorted.mapToSource(index))); });
    connect(m_mistakeList, &QListView::clicked, this, [this](const QModelIndex &index) {
        open(&m_model.book()->grades.at(m_mistakes.at(index.row()).grades.front()));
    });
    return splitter;
}

void GradingDialog::gradeOrStop()
{
    if (m_grading.isBusy()) {
        m_grading.stop();
        return;
    }
    m_status->showMessage(Tone::Neutral, tr("Grading…"));
    m_grading.run(std::bind_front(gradeClass, m_form->request()),
                  std::bind_front(&GradingDialog::takeBook, this));
}

void GradingDialog::takeBook(Result<Gradebook> book)
{
    m_detail->clear();
    m_save->setEnabled(book.has_value());
    m_mistakes = book ? book->commonMistakes() : std::vector<CommonMistake>();
    QList<Message> messages;
    for (const CommonMistake &mistake : m_mistakes) {
        messages.append({Tone::Error, QString("%1× ").arg(mistake.grades.size()) + qtText(mistake.text)});
    }
    m_mistakeList->setMessages(messages);
    m_status->showMessage(book ? Tone::Info : Tone::Error,
                          qtText(book ? book->summary() : book.error().message()));
    m_model.setBook(book ? std::make_shared<const Gradebook>(std::move(*book)) : nullptr);
}

void GradingDialog::showGradeAt(const QModelIndex &index)
{
    const Grade *grade = m_model.gradeAt(m_sorted.mapToSource(index));
    if (grade == nullptr) {
        m_detail->clear();
        return;
    }
    const Assessment &assessment = grade->assessment;
    m_detail->showMessage(assessment.passed() ? Tone::Success : Tone::Error,
                          qtText(verdictTitle(assessment.verdict)), qtText(assessment.text()));
    m_detail->addButton(assessment.passed() ? tr("Open") : tr("Open at the Fault"),
                        [this, grade] { open(grade); });
}

void GradingDialog::open(const Grade *grade)
{
    if (grade == nullptr) {
        return;
    }
    OpenedSubmission submission{.line = grade->assessment.line.value_or(0)};
    if (grade->lesson && m_model.book()->lesson(*grade->lesson).rules.isProgram) {
        submission.arguments = qtText(
            m_model.book()->lesson(*grade->lesson).argumentsAt(grade->assessment.failedCase.value_or(0)));
    }
    m_writing.run([book = m_model.book(), grade](const Progress &) { return saveCopyToOpen(*book, *grade); },
                  [this, submission](const Result<std::string> &path) {
                      if (!path) {
                          m_detail->showMessage(Tone::Error, qtText(path.error().message()));
                          return;
                      }
                      hide();
                      emit openRequested({qtText(*path), submission.line, submission.arguments});
                  });
}

void GradingDialog::saveReports(const QString &folder)
{
    m_writing.run(
        [book = m_model.book(), folder](const Progress &) {
            return writeReports(*book, folder.toStdString());
        },
        [this, folder](const Result<> &written) {
            const QString done =
                tr("%1 has gradebook.csv to import, and a feedback page for each student.").arg(folder);
            m_detail->showMessage(written ? Tone::Success : Tone::Error,
                                  written ? done : qtText(written.error().message()));
        });
}

} // namespace warpglass::ui
