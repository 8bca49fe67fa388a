#include "core/tools/lessons/Checker.h"
#include "core/tools/lessons/Course.h"
#include "tests/lessons/OwnLesson.h"
#include "tests/ui/WindowRig.h"

#include <algorithm>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::tools;
using namespace warpglass::test;

/// Lessons as instructors write them.
class LessonFilesTest : public QObject
{
    Q_OBJECT

    /// Gives the lesson's folder.
    std::string write(const QString &folder, const QMap<QString, QByteArray> &changes = {})
    {
        QMap<QString, QByteArray> files = ownLessonFiles();
        files.insert(changes);
        for (const QString &name : files.keys()) {
            m_sandbox->write(folder + '/' + name, files[name]);
        }
        return m_sandbox->path(folder).toStdString();
    }

    Result<Checker> checkerWith(const QMap<QString, QByteArray> &changes)
    {
        return loadLesson(write("twice", changes)).and_then([this](const Lesson &lesson) {
            return Checker::create(lesson, {m_runner});
        });
    }

    std::optional<Sandbox> m_sandbox;
    Runner m_runner;

private slots:
    void init() { m_sandbox.emplace(); }

    void splitsTheText()
    {
        const auto text = parseLessonText(
            "\r\n# One #\r\nBody\r\n```\r\n## Hint\r\n```\r\n## Hints are cheap\r\n## hint 1:\r\nA\r\n"
            "## Afterwards\r\nEnd\r\n## Hint\r\nB");
        VERIFY_OK(text);
        QCOMPARE(text->title, "One");
        QCOMPARE(text->body, "Body\n```\n## Hint\n```\n## Hints are cheap\n");
        QVERIFY(text->hints == std::vector<std::string>({"A\n", "B\n"}));
        QCOMPARE(text->afterword, "End\n");
    }

    void readsFilesAsWindowsSavesThem()
    {
        QMap<QString, QByteArray> files = ownLessonFiles();
        for (QByteArray &bytes : files) {
            bytes.replace("\n", "\r\n").prepend("\xEF\xBB\xBF");
        }
        const auto checker = checkerWith(files);
        VERIFY_OK(checker);
        QCOMPARE(checker->lesson().text.title, "Twice <b>as</b> much");
        QCOMPARE(checker->lesson().text.hints.size(), 2U);
        QCOMPARE(checker->answers().cases.at(1).buffers.at(0).bytes.size(), 45 * sizeof(int));
    }

    void ordersACourseByNumber()
    {
        for (const char *name : {"10-last", "2_middle", "1 first"}) {
            write(QString("course/") + name);
        }
        m_sandbox->write("course/pictures/readme.txt", "No lesson.");
        const auto course = loadCourse(m_sandbox->path("course").toStdString());
        VERIFY_OK(course);
        QVERIFY(std::ranges::equal(course->lessons, std::vector{"first", "middle", "last"}, {}, &Lesson::id));
        write("course/11-last");
        VERIFY_CONTAINS(loadCourse(m_sandbox->path("course").toStdString()).error().message(),
                        "the same id, 'last'");
    }

    void seedsEachCaseByItself()
    {
        const auto checker = checkerWith(
            {{"check.toml", "buffers.data = 'random(n, seed=seed)'\ncase = [{}, {}, {seed = 1}]"}});
        VERIFY_OK(checker);
        const auto bytesOf = [&](std::size_t index) {
            return checker->answers().cases.at(index).buffers.at(0).bytes;
        };
        QVERIFY(!std::ranges::equal(bytesOf(1), bytesOf(2)));
        QVERIFY(std::ranges::equal(bytesOf(1), bytesOf(3)));
    }

    void comparesWithinTheTolerance()
    {
        const Experiment offByOne{.source = {"a.cu", twiceWith("data[i] = 2 * data[i] + 1;").toStdString()}};
        QVERIFY(!checkerWith({})->assess(offByOne, {m_runner})->passed());
        QVERIFY(checkerWith({{"check.toml", "absolute = 1"}})->assess(offByOne, {m_runner})->passed());
    }

    void aBudgetCanBeATime()
    {
        const auto checker = checkerWith(
            {{"check.toml", "version = 2\n[[budget]]\ncounter = 'estimate_ms'\nat_most = '1.3 * solution'"}});
        VERIFY_OK(checker);
        const auto assess = [&](const QByteArray &statement) {
            return checker->assess({.source = {"a.cu", twiceWith(statement).toStdString()}}, {m_runner})
                .value();
        };
        QVERIFY(assess("data[i] += data[i];").passed());
        const Assessment slow = assess("int x = data[i]; for (int k = 0; k < 500 * n; ++k) "
                                       "{ ((volatile int *)data)[i] += 1; } data[i] = 2 * x;");
        QCOMPARE(slow.verdict, Verdict::OverBudget);
        VERIFY_CONTAINS(slow.message, "The estimated time is");
    }

    void letsNoScalarOfAnAttemptResizeTheInputs()
    {
        const auto checker = checkerWith(
            {{"check.toml", "student_launch = true"},
             {"starter.warp.toml", "buffers.data = 'iota(n)'\nlaunch = {block = 32, args.n = 5}"}});
        VERIFY_OK(checker);
        Experiment attempt = checker->lesson().solution.value();
        attempt.scalars["n"] = "1";
        QVERIFY(checker->assess(attempt, {m_runner})->passed());
    }

    void saysWhatIsWrong_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("complaint");
        const auto add = [](const char *file, const QByteArray &text, const char *complaint) {
            QTest::newRow(complaint) << file << text << complaint;
        };
        add("lesson.md", "Double it.", "has no title");
        add("check.toml", "version = 3\nnew_key = 1", "of version 3");
        add("check.toml", "\ncases = 3", "line 2: The key 'cases' is unknown");
        add("check.toml", "[[case]]\nm = 3", "has no 'm' under [scalars]");
        add("check.toml", "buffers.date = 'zeros(n)'", "has no 'date' under [buffers]");
        add("check.toml", "scratch = ['date']", "no buffer 'date'");
        add("check.toml", "scratch = ['data']", "nothing to compare");
        add("check.toml", "[[budget]]\ncounter = 'speed'\nat_most = 1", "no counter 'speed'");
        add("check.toml", "[[budget]]\ncounter = 'barriers'", "needs 'counter', and");
        add("check.toml", "[[budget]]\ncounter = 'barriers'\nat_most = 'soluton'", "soluton");
        add("check.toml", "[[budget]]\ncounter = 'barriers'\nat_least = 1",
            "Barriers come to 0, and the goal is at least 1");
        add("solution.cu", twiceWith("data[i + 1] = 0;"), "data[5]");
        add("solution.cu", twiceWith("nonsense"), "\"nonsense\" is undefined");
        add("starter.warp.toml", ownLessonFiles()["starter.warp.toml"] + "[expect]\ndata = 'iota(n, step=3)'",
            "data[1] is 2, but 3");
    }

    void saysWhatIsWrong()
    {
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        QFETCH(QString, complaint);
        const auto checker = checkerWith({{file, text}});
        QVERIFY(!checker && checker.error().code == ErrorCode::BadFile);
        VERIFY_CONTAINS(checker.error().message(), complaint.toStdString());
    }
};

WARPGLASS_SUITE(LessonFilesTest)
#include "LessonFilesTest.moc"
