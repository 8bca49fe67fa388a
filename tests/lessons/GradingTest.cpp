#include "core/experiment/Runner.h"
#include "core/platform/Confinement.h"
#include "core/tools/grading/Includes.h"
#include "tests/lessons/OwnLesson.h"
#include "tests/support/FullDisk.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QStringEncoder>

#include <filesystem>
#include <fstream>
#include <future>

using namespace warpglass;
using namespace warpglass::test;

namespace {

QJsonObject gradeOf(const ProgramRun &run, const QString &submission)
{
    for (const auto &grade : run.json()["grades"].toArray()) {
        if (grade.toObject()["submission"] == submission) {
            return grade.toObject();
        }
    }
    return {};
}

/// "wrong-value: data[0] is 2, …".
std::string outcomeOf(const ProgramRun &run, const QString &submission)
{
    const QJsonObject grade = gradeOf(run, submission);
    return grade.isEmpty() ? run.output
                           : (grade["verdict"].toString() + ": " + grade["message"].toString()).toStdString();
}

QByteArray rightAnswer()
{
    return twiceWith("data[i] += data[i];");
}

} // namespace

/// The real `warpglass lessons` and `warpglass grade`.
class GradingTest : public QObject
{
    Q_OBJECT

    void write(const QString &file, const QByteArray &bytes)
    {
        QDir().mkpath(QFileInfo(m_terminal->pathOf(file)).path());
        m_terminal->write(file, bytes);
    }

    ProgramRun grade(const QStringList &more = {})
    {
        return m_terminal->run(QStringList{"grade", "twice", "class", "--json"} + more);
    }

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

    void listsLessonsThatCanBeGraded()
    {
        const QJsonArray lessons = m_terminal->run({"lessons", "--json"}).json()["lessons"].toArray();
        QVERIFY(lessons.size() >= 16);
        for (const QJsonObject &lesson : {lessons.first().toObject(), lessons.last().toObject()}) {
            QVERIFY(!lesson["title"].toString().isEmpty());
            QCOMPARE(
                m_terminal->run({"grade", lesson["id"].toString(), lesson["solution"].toString()}).status, 0);
            QCOMPARE(m_terminal->run({"grade", lesson["id"].toString(), lesson["starter"].toString()}).status,
                     1);
        }
        VERIFY_CONTAINS(m_terminal->run({"lessons", "."}).output, "twice  Twice <b>as</b> much");
    }

    void gradesAFolderIntoBothReports()
    {
        write("class/a.cu", rightAnswer());
        write("class/b/Work.CU", twiceWith("data[i] *= n == 5 ? 2 : 3;"));
        write("class/c.cu", twiceWith("data[i] *= 2"));
        write("class/__MACOSX/._a.cu", "junk");
        write("class/notes.txt", "Not a submission.");
        const ProgramRun run = grade();
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.message(), "1 of 3 submissions passed");
        QCOMPARE(gradeOf(run, "b/Work.CU")["cell"].toString(), "data[0]");
        QCOMPARE(gradeOf(run, "c.cu")["line"].toInt(), 4);
        const QByteArrayList rows = m_terminal->read("twice-grades.csv").trimmed().split('\n');
        QCOMPARE(rows.size(), 4);
        QCOMPARE(rows[0], "submission,lesson,passed,verdict,line,cell,inputs,message,student,points\r");
        QVERIFY2(QByteArray(rows[2]).replace('"', "'").startsWith(
                     "'b/Work.CU','twice',0,wrong-value,,'data[0]','n = 45','data[0] is "),
                 rows[2]);
        VERIFY_CONTAINS(m_terminal->read("twice-grades.html").toStdString(),
                        "<mark>   4      if (i &lt; n) { data[i] *= 2 }</mark>");
    }

    void takesSourcesAsPeopleSaveThem()
    {
        write("class/windows.cu", "\xEF\xBB\xBF" + rightAnswer().replace("\n", "\r\n"));
        write("class/latin.cu", "// M\xFCller\n" + rightAnswer());
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        write("class/wide.cu", utf16(QString(rightAnswer())));
        write("class/program.cu", "#include <stdio.h>\n#include \"missing.h\"\n// #include \"/old/path.h\"\n"
                                      + rightAnswer() + "int main() { twice<<<1, 1>>>(0, 0); }");
        write("class/parts/main.cu",
              "#include \"lib/factor.cuh\"\n#include <cuda_fp16.h>\n" + twiceWith("data[i] *= factor;"));
        write("class/parts/lib/factor.cuh", "#include \"../two.h\"\nconstexpr int factor = TWO;");
        write("class/parts/two.h", "#define TWO 2");
        const ProgramRun run = grade({"--no-reports"});
        QVERIFY2(run.status == 0, run.output.c_str());
        QCOMPARE(run.json()["grades"].toArray().size(), 5);
        QVERIFY(!QFile::exists(m_terminal->pathOf("twice-grades.csv")));
    }

    void accountsForEveryFile()
    {
        write("class/ada.cu.txt", rightAnswer());
        write("class/bo.cpp", twiceWith("data[i] *= 3;"));
        write("class/cy.zip", "PK");
        write("class/di.docx", "PK");
        write("class/ed/kernel.cu", "#include \"used.h\"\n" + rightAnswer());
        for (const QString name : {"used.h", "spare.h", "main.cpp", "kernel.warp.toml", ".old.cu"}) {
            write("class/ed/" + name, "");
        }
        const ProgramRun run = grade();
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.message(), "2 of 4 submissions passed. Skipped 4 other files.");
        VERIFY_CONTAINS(outcomeOf(run, "ada.cu.txt"), "passed");
        VERIFY_CONTAINS(outcomeOf(run, "bo.cpp"), "wrong-value");
        VERIFY_CONTAINS(outcomeOf(run, "cy.zip"), "refused: ");
        QCOMPARE(run.json()["skipped"].toArray(),
                 QJsonArray({"di.docx", "ed/.old.cu", "ed/main.cpp", "ed/spare.h"}));
        QVERIFY(m_terminal->read("twice-grades.html").contains("di.docx"));
    }

    void givesARowToAFolderWithoutASource()
    {
        write("class/ada/kernel.cu", rightAnswer());
        write("class/bo/screenshot.png", "");
        const ProgramRun run = grade();
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(outcomeOf(run, "bo"), "refused: There is no .cu file");
    }

    void passesAStudentWhateverTheFileIsCalled()
    {
        write("twice/check.toml", "student_launch = true\n[[case]]\nn = 45");
        const std::filesystem::path folder = m_terminal->pathOf("class").toStdString();
        for (const std::string name :
             {"M\xFCller", "M\xF6ller/a", "Robert \"Bob\"", "\"Al\"/a", "two\nlines", "back\\slash"}) {
            const std::filesystem::path path = folder / name;
            create_directories(path.parent_path());
            std::ofstream(path.parent_path() / "two.h") << "#define TWO 2\n";
            std::ofstream(path.string() + ".cu") << "#include \"two.h\"\n"
                                                 << twiceWith("data[i] *= TWO;").data();
            std::ofstream(path.string() + ".warp.toml") << "launch = {grid = 'n', block = 1}";
        }
        const ProgramRun run = grade();
        std::filesystem::remove_all(folder);
        QVERIFY2(run.status == 0, run.output.c_str());
        VERIFY_CONTAINS(run.message(), "6 of 6");
        VERIFY_CONTAINS(outcomeOf(run, "Müller.cu"), "passed");
    }

    void checksTheCodeThatItRuns()
    {
        const QByteArray overrun = "int spare[2] = {}; spare[i] = data[i]; data[i] *= 2;";
        const auto hidden = [](const QByteArray &condition, const QByteArray &defect) {
            return twiceWith("\n#if " + condition + '\n' + defect + "\n#else\ndata[i] *= 2;\n#endif\n");
        };
        write("class/debug.cu", hidden("!defined(__CUDACC_DEBUG__)", overrun));
        write("class/pasted.cu", "#define JOIN(a, b) a##b\n" + hidden("!JOIN(__CUDACC_, DEBUG__)", overrun));
        write("class/minimal.cu", hidden("defined(__CUDACC_RTC_MINIMAL__)", "data[i] *= 3;"));
        const ProgramRun run = grade();
        VERIFY_CONTAINS(outcomeOf(run, "debug.cu"), "finding");
        VERIFY_CONTAINS(outcomeOf(run, "pasted.cu"), "finding");
        VERIFY_CONTAINS(outcomeOf(run, "minimal.cu"), "passed");
    }

    void takesNothingFromAClassmate()
    {
        write("class/ada.cu", rightAnswer());
        write("class/bo.cpp", rightAnswer());
        write("class/cy/src/main.cu", "#include \"kernel.cuh\"\n");
        write("class/cy/src/kernel.cuh", rightAnswer());
        QVERIFY(QFile::link("ada.cu", m_terminal->pathOf("class/link.cu")));
        QVERIFY(QFile::link("ada.cu", m_terminal->pathOf("class/link.h")));
        QVERIFY(QFile::link("cy/src", m_terminal->pathOf("class/lib")));
        write("class/header.cu", "#include \"link.h\"\n");
        write("class/linked-folder.cu", "#include \"lib/kernel.cuh\"\n");
        write("class/folder.cu", "#include \"cy/src/kernel.cuh\"\n");
        write("class/source.cu", "#include \"bo.cpp\"\n");
        write("class/named.warp.toml", "source = 'ada.cu'");
        const ProgramRun run = grade({"class/named.warp.toml"});
        for (const QString name :
             {"link.cu", "header.cu", "linked-folder.cu", "folder.cu", "source.cu", "named.warp.toml"}) {
            VERIFY_CONTAINS(outcomeOf(run, "class/" + name), "refused: ");
        }
        VERIFY_CONTAINS(run.message(), "3 of 9");
        VERIFY_CONTAINS(
            outcomeOf(m_terminal->run({"grade", "twice", "class/folder.cu", "--json"}), "class/folder.cu"),
            "the folder of another submission");
    }

    void takesTheLaunchFromBesideTheSource()
    {
        write("twice/check.toml", "student_launch = true\n[[case]]\nn = 45");
        for (const QString name : {"alone", "fixed", "formula", "broken", "deep"}) {
            write("class/" + name + ".cu", rightAnswer());
        }
        write("twice/solution.warp.toml", "launch = {grid = 'ceil(n / 32)', block = 32}");
        write("twice/starter.warp.toml",
              "scalars.n = 5\nbuffers.data = 'iota(n)'\nlaunch = {grid = 1, block = 2}");
        write("class/fixed.warp.toml", "scalars.n = 5\nlaunch = {grid = 1, block = 32}");
        write("class/formula.warp.toml", "scalars.size = 8\nbuffers.data = '@gone.npy'\nlaunch = {grid = "
                                         "'ceil(n / size)', block = 'size'}");
        write("class/broken.warp.toml", "launch = {");
        write("class/deep.warp.toml", QByteArray("\",\".").repeated(40'000) + "a = 1");
        const ProgramRun run = grade();
        VERIFY_CONTAINS(outcomeOf(run, "alone.cu"), "no .warp.toml file lies beside");
        VERIFY_CONTAINS(outcomeOf(run, "fixed.cu"), "wrong-value: data[32]");
        VERIFY_CONTAINS(outcomeOf(run, "formula.cu"), "passed");
        VERIFY_CONTAINS(outcomeOf(run, "broken.cu"), "refused: broken.warp.toml, line 1");
        VERIFY_CONTAINS(outcomeOf(run, "deep.cu"), "refused: deep.warp.toml: A key is nested too deeply");
        const ProgramRun both =
            m_terminal->run({"grade", "twice", "class/formula.warp.toml", "class/formula.cu", "--json"});
        VERIFY_CONTAINS(both.message(), "1 of 1 submission passed");
    }

    void goesOnAfterBadSubmissions()
    {
        write("class/1-endless.cu", twiceWith("while (true) { ++*(volatile int *)&data[i]; }"));
        write("class/2-chatty.cu",
              twiceWith("for (int k = 0; k < 2000; ++k) { printf(\"line %d\\n\", k); }"));
        write("class/3-huge.cu", "__device__ char big[1 << 30];\n" + twiceWith("big[i] = 1;"));
        write("class/4-long.cu", QByteArray(300'000, ' '));
        write("class/5-binary.cu", QByteArray("PK\3\4\0\0\0", 7));
        write("class/6-empty.cu", "");
        write("class/7-fine.cu", rightAnswer());
        const ProgramRun run = grade({"--jobs", "1"});
        VERIFY_CONTAINS(outcomeOf(run, "1-endless.cu"), "over-limit: The kernel timed out after 1");
        VERIFY_CONTAINS(outcomeOf(run, "2-chatty.cu"), "wrong-value");
        VERIFY_CONTAINS(outcomeOf(run, "3-huge.cu"), "over-limit: The __device__ variables take 1 GiB");
        VERIFY_CONTAINS(outcomeOf(run, "4-long.cu"), "256 KiB");
        QCOMPARE(gradeOf(run, "5-binary.cu")["passed"], false);
        VERIFY_CONTAINS(outcomeOf(run, "6-empty.cu"), "wrong-signature");
        VERIFY_CONTAINS(outcomeOf(run, "7-fine.cu"), "passed");
        const QByteArray html = m_terminal->read("twice-grades.html");
        QVERIFY(html.contains("line 7\n") && !html.contains("line 1999"));
    }

    void limitsCompiling()
    {
        // Each level has twice the types of the one below.
        write("class/1-greedy.cu",
              "template <int N, class T> struct Tree { Tree<N - 1, T *> a; Tree<N - 1, T[2]> b; };\n"
              "template <class T> struct Tree<0, T> { char leaf; };\n"
                  + twiceWith("data[i] = sizeof(Tree<28, int>);"));
        write("class/2-fine.cu", rightAnswer());
        const ProgramRun slow = grade({"--jobs", "1", "--timeout", "5"});
        VERIFY_CONTAINS(outcomeOf(slow, "1-greedy.cu"),
                        "over-limit: Compiling and checking took more than 5");
        VERIFY_CONTAINS(outcomeOf(slow, "2-fine.cu"), "passed");
        // ASan's allocator is beyond the limit's reach, and TSan's ends the process in its own words.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
        write("class/1-greedy.cu", "__device__ int big[1 << 28] = {1};\n" + twiceWith("data[i] = big[i];"));
        const ProgramRun large = grade({"--jobs", "1", "--memory", "256"});
        VERIFY_CONTAINS(outcomeOf(large, "1-greedy.cu"), "over-limit");
        VERIFY_CONTAINS(outcomeOf(large, "1-greedy.cu"), "out of memory");
        VERIFY_CONTAINS(outcomeOf(large, "2-fine.cu"), "passed");
#endif
    }

    void findsEverySpellingOfAnInclude()
    {
        for (const char *source :
             {"#include \"a.h\"", " \t#  include\"a.h\"", "/* x */ #/* y\n */include /**/ <a.h>",
              "%:include <a.h>", "#inc\\\nlude \"a\\\r\n.h\"", "int x;\r#include_next <a.h>",
              "\xEF\xBB\xBF#import \"a.h\"", "#if 0\n#embed \"a.h\"\n#endif", "// x \\ \n#include <a.h>",
              "?\?=include <a.h>"}) {
            const auto mentions = tools::includesIn(source);
            QVERIFY2(mentions.size() == 1 && mentions.front().name == "a.h", source);
        }
        QVERIFY(
            tools::includesIn("// #include <a.h>\nputs(\"#include <a.h>\");\n#define included 1\n#").empty());
        QCOMPARE(tools::includesIn("\n\r\n#include NAME").at(0).line, 3);
    }

    void includesNothingFromOutside()
    {
        write("private.h", "#error private words");
        const QByteArray absolute = m_terminal->pathOf("private.h").toUtf8();
        write("class/absolute.cu", "#include \"" + absolute + "\"\n");
        write("class/climbing.cu", "#include \"../private.h\"\n");
        write("class/macro.cu", "#define NAME \"" + absolute + "\"\n#include NAME\n");
        write("class/nested.cu", "#include \"outer.h\"\n");
        write("class/outer.h", "#include <../private.h>\n");
        write("class/linked.cu", "#include \"link.h\"\n");
        QVERIFY(QFile::link(absolute, m_terminal->pathOf("class/link.h")));
        QVERIFY(QFile::link(absolute, m_terminal->pathOf("class/link.cu")));
        write("class/honest.cu", rightAnswer());
        write("class/borrowing.cu", "#include \"honest.cu\"\n");
        write("class/elsewhere.warp.toml", "source = '../twice/solution.cu'");
        const ProgramRun run = grade({"class/elsewhere.warp.toml"});
        for (const QString name : {"absolute.cu", "climbing.cu", "macro.cu", "nested.cu", "linked.cu",
                                   "link.cu", "borrowing.cu", "elsewhere.warp.toml"}) {
            VERIFY_CONTAINS(outcomeOf(run, "class/" + name), "refused: ");
        }
        VERIFY_CONTAINS(outcomeOf(run, "class/honest.cu"), "passed");
        QVERIFY(!m_terminal->read("twice-grades.html").contains("private words"));
    }

    /// The second line of defence, for an include that the reading of the text has missed.
    void confinesTheCompiler()
    {
        if (!platform::canConfineReading()) {
            QSKIP("This kernel has no Landlock.");
        }
        write("outside/factor.h", "#define FACTOR 2");
        const CompileRequest request{
            {m_terminal->pathOf("twice/a.cu").toStdString(),
             "#include \"../outside/factor.h\"\n" + twiceWith("data[i] *= FACTOR;").toStdString()}};
        QVERIFY(experiment::Runner().compile(request).result().value()->succeeded);
        experiment::Runner confined({.limits = {.confinesIncludes = true}});
        VERIFY_CONTAINS(confined.compile(request).result().value()->check().error().cause, "cannot read");
    }

    void gradesNobodyIfConfiningFails()
    {
        if (!platform::canConfineReading()) {
            QSKIP("This kernel has no Landlock.");
        }
        write("class/a.cu", rightAnswer());
        // Landlock stacks only so deep, and a process inherits the stack of the thread that starts it.
        const ProgramRun run = std::async(std::launch::async, [this] {
                                   while (platform::confineReading({"/"})) {
                                   }
                                   return grade();
                               }).get();
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.message(), "Landlock could not be set up");
    }

    void keepsTextAsText()
    {
        write("class/=1+1;@A1 <img src=x>\x1b[2J.cu", "#error </pre><script>alert(1)</script>\n");
        write("class/prints.cu", twiceWith("printf(\"%cscript>\", 60);"));
        const ProgramRun run =
            m_terminal->run({"grade", "twice", "class", "--csv", "a.csv", "--html", "a.html"});
        QCOMPARE(run.status, 1);
        QCOMPARE(run.output.find('\x1b'), std::string::npos);
        VERIFY_CONTAINS(m_terminal->read("a.csv").toStdString(), "\n\"'=1+1;'@A1 <img");
        const QByteArray html = m_terminal->read("a.html");
        QVERIFY(!html.contains("<script") && !html.contains("<img") && !html.contains("<b>"));
        QVERIFY(html.contains("&lt;script&gt;alert(1)") && html.contains("&lt;script&gt;&lt;script&gt;"));
    }

    void refusesAWrongCall()
    {
        write("class/a.cu", rightAnswer());
        write("empty/notes.txt", "");
        const std::vector<std::pair<QStringList, std::string>> calls{
            {{"no-such", "class"}, "There is no lesson 'no-such'"},
            {{"./class", "class"}, "lesson.md"},
            {{"twice", "class", "b.cu"}, "There is no file or folder b.cu"},
            {{"twice", "empty"}, "There is no .cu file in empty"},
            {{"twice", "--csv", "class/a.cu", "class"}, "must end in .csv"},
            {{"twice", "class", "--html", "gone/a.html"}, "gone/a.html"}};
        for (const auto &[words, complaint] : calls) {
            const ProgramRun run = m_terminal->run(QStringList{"grade", "--json"} + words);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.message(), complaint);
        }
        QCOMPARE(m_terminal->read("class/a.cu"), rightAnswer());
    }

    void failsNobodyForATimeThatTheSolutionMisses()
    {
        write("twice/solution.cu",
              "#include <cub/block/block_scan.cuh>\nusing Scan = cub::BlockScan<int, 32>;\n"
                  + twiceWith("data[i] *= 2 + 0 * sizeof(Scan::TempStorage);"));
        write("class/a.cu", m_terminal->read("twice/solution.cu"));
        const ProgramRun run = grade({"--timeout", "0.1"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.message(), "own solution fails here too");
    }

    void failsNobodyForAFullTemporaryFolder()
    {
        SKIP_UNLESS_MOUNTED(FullDisk());
        write("class/a.cu", "#include \"kernel.cuh\"\n");
        write("class/kernel.cuh", rightAnswer());
        // Qt resolves the links in TMPDIR, so the disk has to be mounted where the grader runs.
        QProcess process;
        process.setWorkingDirectory(m_terminal->pathOf("."));
        const QString script = "mkdir tmp && mount -t tmpfs -o size=4k none tmp && echo > tmp/full && "
                               "TMPDIR=$PWD/tmp exec \"$0\" grade twice class --json";
        process.start("unshare",
                      {"-rm", "sh", "-c", script, QCoreApplication::applicationDirPath() + "/warpglass"});
        const ProgramRun run = Terminal::finish(process);
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.message(), "No space left on device");
        QVERIFY(!QFile::exists(m_terminal->pathOf("twice-grades.csv")));
    }

    void failsNobodyForAMissingCompiler()
    {
        write("class/a.cu", rightAnswer());
        m_terminal->setVariable("WARPGLASS_CUDA", m_terminal->pathOf("class"));
        QCOMPARE(grade().status, 3);
        QVERIFY(!QFile::exists(m_terminal->pathOf("twice-grades.csv")));
    }
};

WARPGLASS_SUITE(GradingTest)
#include "GradingTest.moc"
