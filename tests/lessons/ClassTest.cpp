#include "core/tools/lessons/Archive.h"
#include "tests/lessons/OwnLesson.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QXmlStreamReader>

using namespace warpglass;
using namespace warpglass::test;

namespace {

const QByteArray wholeAnswer = twiceWith("data[i] += data[i];");
const QByteArray halfRightAnswer = twiceWith("data[i] *= n == 5 ? 2 : 3;");

/// "Ada 10; Bo 0 missing".
std::string classOf(const ProgramRun &run)
{
    QStringList rows;
    for (const auto &student : run.json()["students"].toArray()) {
        const QJsonObject row = student.toObject();
        rows.append(QString("%1 %2 %3")
                        .arg(row["student"].toString())
                        .arg(row["points"].toDouble())
                        .arg(row["remark"].toString())
                        .trimmed());
    }
    return rows.isEmpty() ? run.output : rows.join("; ").toStdString();
}

} // namespace

/// `warpglass grade` on what learning systems hand out, and what it writes for them.
class ClassTest : public QObject
{
    Q_OBJECT

    void write(const QString &file, const QByteArray &bytes)
    {
        QDir().mkpath(QFileInfo(m_terminal->pathOf(file)).path());
        m_terminal->write(file, bytes);
    }

    void writeZip(const QMap<std::string, QByteArray> &files)
    {
        tools::ArchiveEntries entries;
        for (const std::string &name : files.keys()) {
            entries[name] = {files[name].toStdString()};
        }
        VERIFY_OK(tools::writeZip(m_terminal->pathOf("class.zip").toStdString(), entries));
    }

    ProgramRun grade(const QStringList &more = {})
    {
        return m_terminal->run(QStringList{"grade", "twice", "class.zip", "--json"} + more);
    }

    std::string read(const QString &file) { return m_terminal->read(file).toStdString(); }

    std::optional<Terminal> m_terminal;

private slots:
    void init()
    {
        m_terminal.emplace();
        const auto files = ownLessonFiles();
        for (const QString &name : files.keys()) {
            write("twice/" + name, files[name]);
        }
    }

    void gradesMoodlesDownloadIntoItsWorksheet()
    {
        writeZip({{"Student A_11_assignsubmission_file/k.cu", wholeAnswer},
                  {"Stüdent B_12_assignsubmission_file_/k.cu", halfRightAnswer}});
        write("roster.csv", "\xEF\xBB\xBFIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last "
                            "modified (grade)\",\"Feedback comments\"\r\n"
                            "\"Participant 11\",\"Student A\",Submitted,,100.00,-,\r\n"
                            "\"Participant 12\",\"Stüdent B\",Submitted,,100.00,-,\r\n"
                            "\"Participant 13\",\"Student C\",\"No submission\",,100.00,-,\r\n");
        const ProgramRun run = grade({"--roster", "roster.csv"});
        QCOMPARE(run.status, 1);
        QCOMPARE(classOf(run), "Student A 10; Stüdent B 5; Student C 0 missing");
        const QStringList rows = QString(m_terminal->read("twice-gradebook.csv")).remove('"').split('\n');
        QVERIFY2(rows.value(2).startsWith("Participant 12,Stüdent B,Submitted,50,"),
                 qPrintable(rows.join('\n')));
    }

    void gradesCanvasDownloadIntoItsGradebook()
    {
        writeZip(
            {{"astudent_101_55501_k.cu", wholeAnswer}, {"bstudent_LATE_102_55502_k-1.cu", halfRightAnswer}});
        write("roster.csv",
              "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77)\n    Points Possible,,,,,20\n"
              "\"A, Student\",101,s1,sa,One,\n\"B, Student\",102,s2,sb,One,\n");
        QCOMPARE(classOf(grade({"--roster", "roster.csv", "--assignment", "Lab 1"})),
                 "A, Student 10; B, Student 5");
        const std::string table = QString(m_terminal->read("twice-gradebook.csv")).remove('"').toStdString();
        VERIFY_CONTAINS(table, "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77)");
        VERIFY_CONTAINS(table, "B, Student,102,s2,sb,One,10");
    }

    void countsTheLastAttemptOnBlackboard()
    {
        writeZip({{"Lab 1_sa_attempt_2026-10-01-09-00-00_k.cu", wholeAnswer},
                  {"Lab 1_sa_attempt_2026-10-02-09-00-00_k.cu", halfRightAnswer},
                  {"Lab 1_sa_attempt_2026-10-02-09-00-00.txt", "Name: Student A (sa)\nAssignment: Lab 1\n"}});
        QCOMPARE(classOf(grade()), "Student A 5");
        VERIFY_CONTAINS(read("twice-gradebook.csv"), "Username");
    }

    void gradesAWholeCourseFromGitHubClassroom()
    {
        const auto solutionOf = [](const char *lesson) {
            QFile file(sourcePath("resources/lessons") / lesson / "solution.cu");
            return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        };
        write("lab-submissions/lab-sa/threads.cu", solutionOf("02-threads"));
        write("lab-submissions/lab-sa/second.cu", solutionOf("03-guards"));
        write("lab-submissions/lab-sb/guards/kernel.cu", solutionOf("03-guards"));
        write("roster.csv",
              "identifier,github_username,github_id,name\nStudent A,sa,1,\nStudent B,sb,2,\nStudent C,,,\n");
        const ProgramRun run = m_terminal->run(
            {"grade", "threads,guards", "lab-submissions", "--roster", "roster.csv", "--json"});
        VERIFY_CONTAINS(classOf(run), "Student A 20; Student B 10");
        VERIFY_CONTAINS(classOf(run), "Student C 0 missing");
    }

    void readsARosterUnderATitle()
    {
        writeZip({{"sa.cu", wholeAnswer}});
        write("roster.csv", "Autumn term\r\n;\r\nName;Login\r\nStudent A;sa\r\nStudent B;sb\r\n");
        QCOMPARE(classOf(grade({"--roster", "roster.csv"})), "Student A 10; Student B 0 missing");
    }

    void showsNobodyAnothersWork()
    {
        writeZip({{"Student A_11_assignsubmission_file/k.cu", "// first <b>\n" + wholeAnswer},
                  {"Student B_12_assignsubmission_file/k.cu", "// second\n" + halfRightAnswer}});
        grade();
        const QStringList pages = QDir(m_terminal->pathOf("twice-feedback")).entryList(QDir::Files);
        QCOMPARE(pages.size(), 2);
        const QByteArray page = m_terminal->read("twice-feedback/" + pages[0]);
        QVERIFY(page.contains("// first &lt;b&gt;") && !page.contains("// second")
                && !page.contains("Student B"));
    }

    void writesJUnitAndGradescopeResults()
    {
        write("mine.cu", halfRightAnswer);
        m_terminal->run({"grade", "twice", "mine.cu", "--junit", "out.xml", "--gradescope", "results.json"});
        const QJsonDocument results = QJsonDocument::fromJson(m_terminal->read("results.json"));
        QCOMPARE(results["tests"][0]["score"].toDouble(), 5);
        QCOMPARE(results["tests"][0]["max_score"].toDouble(), 10);
        QCOMPARE(results["tests"][0]["status"].toString(), "failed");
        VERIFY_CONTAINS(
            m_terminal
                ->run({"grade", "twice", "mine.cu", "--gradescope=results.json", "--roster=r.csv", "--json"})
                .message(),
            "takes no --roster");
        QXmlStreamReader xml(m_terminal->read("out.xml"));
        QStringList elements;
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement) {
                elements.append(xml.name().toString());
            }
        }
        QVERIFY(!xml.hasError());
        QCOMPARE(elements, QStringList({"testsuites", "testsuite", "testcase", "failure"}));
    }

    void letsNoPathLeaveTheFolder()
    {
        writeZip({{"a.cu", wholeAnswer}, {"../outside.cu", wholeAnswer}});
        const ProgramRun run = grade();
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.message(), "outside.cu");
    }

    void unpacksOnlyWithinTheAllowance()
    {
        writeZip({{"a.cu", QByteArray(5000, ' ')}, {"b.cu", ""}});
        const auto unpacks = [this](const QString &folder, tools::ArchiveAllowance allowance) {
            return unpackArchive(m_terminal->pathOf("class.zip").toStdString(),
                                 m_terminal->pathOf(folder).toStdString(), allowance)
                .has_value();
        };
        QVERIFY(unpacks("enough", {2, 5000}));
        QVERIFY(!unpacks("few", {1, 5000}));
        QVERIFY(!unpacks("small", {2, 4999}));
    }
};

WARPGLASS_SUITE(ClassTest)
#include "ClassTest.moc"
