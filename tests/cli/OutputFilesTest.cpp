#include "core/platform/FileWriter.h"
#include "tests/support/FullDisk.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <csignal>

using namespace warpglass;
using namespace warpglass::test;
namespace fs = std::filesystem;

namespace {

/// An experiment that reads one file of each kind. It passes.
const QMap<QString, QByteArray> experimentFiles{
    {"k.cu", "#include \"add.cuh\"\n"
             "__global__ void k(int *x, int *y) { x[threadIdx.x] += add; y[threadIdx.x] = 7; }\n"},
    {"add.cuh", "constexpr int add =\n#include \"add.csv\"\n;\n"},
    {"add.csv", "10\n"},
    {"in.csv", "1\n2\n"},
    {"wanted.csv", "11\n12\n"},
    {"k.warp.toml", "[[launch]]\ngrid = 1\nblock = 2\nargs.x = '@in.csv'\nargs.y = 'zeros(2)'\n"
                    "[expect.x]\nvalues = '@wanted.csv'\n"},
};

class Project : public Terminal
{
public:
    Project()
    {
        for (const auto &[name, bytes] : experimentFiles.asKeyValueRange()) {
            write(name, bytes);
        }
    }

    bool isIntact() const
    {
        return std::ranges::all_of(experimentFiles.keys(), [this](const QString &name) {
            return read(name) == experimentFiles[name];
        });
    }

    fs::path place(const QString &name) const { return pathOf(name).toStdString(); }
};

/// Whether the process has a file open in that folder.
bool isWritingIn(qint64 process, const fs::path &folder)
{
    std::error_code gone;
    for (const auto &entry : fs::directory_iterator("/proc/" + std::to_string(process) + "/fd", gone)) {
        if (fs::read_symlink(entry, gone).parent_path() == folder) {
            return true;
        }
    }
    return false;
}

} // namespace

class OutputFilesTest : public QObject
{
    Q_OBJECT

private slots:
    void aFileKeepsItsLinkAndItsPermissions()
    {
        const Project project;
        const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
        fs::permissions(project.place("in.csv"), mode);
        fs::create_symlink("in.csv", project.place("link"));
        VERIFY_OK(platform::writeFile(project.place("link"), "new"));
        QCOMPARE(project.read("in.csv"), "new");
        QVERIFY(fs::is_symlink(project.place("link")));
        QVERIFY(fs::status(project.place("in.csv")).permissions() == mode);

        fs::create_symlink("loop", project.place("loop"));
        QVERIFY(!platform::writeFile(project.place("loop"), "new"));
        VERIFY_CONTAINS(platform::writeFile(project.place(""), "new").error().cause, "not a regular file");
    }

    void aFullDiskCostsNoFile_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("file");
        for (const char *file : {"x.bin", "x.npy", "x.csv", "x.tsv", "x.txt"}) {
            QTest::newRow(file) << "run k.warp.toml --device sim --save x=FILE" << file;
        }
        QTest::newRow("export") << "export k.warp.toml -o FILE" << "main.cu";
        QTest::newRow("sweep") << "sweep k.warp.toml --device sim --vary-block 2 -o FILE" << "sweep.csv";
        QTest::newRow("grades") << "grade threads k.cu --no-reports --csv FILE" << "grades.csv";
        QTest::newRow("report") << "grade threads k.cu --no-reports --html FILE" << "grades.html";
        QTest::newRow("remote add") << "remote add c --via env" << "warpglass/remotes.json";
        QTest::newRow("remote remove") << "remote remove a" << "warpglass/remotes.json";
    }

    void aFullDiskCostsNoFile()
    {
        QFETCH(QString, command);
        QFETCH(QString, file);
        const FullDisk disk;
        SKIP_UNLESS_MOUNTED(disk);
        Project project;
        project.setVariable("XDG_CONFIG_HOME", disk.path(""));
        disk.write(file, R"({"format": 1, "remotes": [{"name": "a", "command": "env"}]})");
        const auto before = disk.contents();
        const QStringList words = command.split(' ').replaceInStrings("FILE", disk.path(file));

        disk.fill();
        const ProgramRun run = project.run(words);
        VERIFY_CONTAINS(run.errors, file.toStdString() + ": No space left on device.");
        QCOMPARE(run.status, 2);
        QCOMPARE(disk.contents(), before);

        disk.makeRoom();
        project.run(words);
        QCOMPARE(disk.contents().keys(), before.keys());
        QVERIFY(disk.contents() != before);
    }

    void severalFilesAreSavedTogetherOrNotAtAll()
    {
        const FullDisk disk;
        SKIP_UNLESS_MOUNTED(disk);
        const Project project;
        const QString first = "x=" + disk.write("x.csv", "old");
        const QString second = "y=" + disk.write("y.csv", "old");
        const auto before = disk.contents();
        disk.fill(4096); // Room for one.
        QCOMPARE(project.run({"run", "k.warp.toml", "--save", first, "--save", second}).status, 2);
        QCOMPARE(disk.contents(), before);
        VERIFY_CONTAINS(
            project.run({"run", "k.warp.toml", "--save", "x=a.csv", "--save", "y=./a.csv"}).errors, "both");
    }

    void aFullStandardOutputIsAFailure()
    {
        QProcess process;
        process.setStandardOutputFile("/dev/full");
        process.start(QCoreApplication::applicationDirPath() + "/warpglass", {"lessons", "--json"});
        const ProgramRun run = Terminal::finish(process);
        VERIFY_CONTAINS(run.errors, "No space left on device");
        QCOMPARE(run.status, 3);
    }

    void noOutputReplacesAnInput_data()
    {
        QTest::addColumn<QString>("command");
        for (const char *command : {
                 "export k.warp.toml -o k.warp.toml",
                 "export k.warp.toml -o folder/../k.cu",
                 "export k.warp.toml -o add.cuh",
                 "export k.warp.toml -o in.csv",
                 "export k.warp.toml -o wanted.csv",
                 "export k.warp.toml --arg x=iota(2) -o in.csv",
                 "export k.cu --grid 1 --block 2 --arg x=iota(2) --arg y=iota(2) -o k.warp.toml",
                 "export k.warp.toml --arg y=@main.h_y.bin -o main.cu",
                 "sweep k.warp.toml --vary-block 2 -o in.csv",
                 "sweep k.warp.toml --vary-block 2 -o folder/here/wanted.csv",
                 "sweep k.warp.toml --vary-block 2 -o add.csv",
                 "sweep k.warp.toml --vary-block 2 -o experiment.csv",
                 "run k.warp.toml --save x=add.csv",
                 "run k.warp.toml --save x=source.csv",
                 "run k.warp.toml --save x=experiment.csv",
                 "grade threads k.cu --no-reports --csv source.csv",
                 "grade . k.cu --no-reports --csv in.csv",
                 "grade . k.cu --no-reports --csv case.csv",
             }) {
            QTest::newRow(command) << command;
        }
    }

    void noOutputReplacesAnInput()
    {
        QFETCH(QString, command);
        const Project project;
        fs::create_directory(project.place("folder"));
        fs::create_directory_symlink("..", project.place("folder/here"));
        fs::create_symlink("k.cu", project.place("source.csv"));
        fs::create_hard_link(project.place("k.warp.toml"), project.place("experiment.csv"));
        QByteArray longInput;
        for (int number = 0; number < 200'000; ++number) {
            longInput += QByteArray::number(1000 + number % 8999);
        }
        project.write("main.h_y.bin", longInput);
        // The folder is a lesson too.
        project.write("lesson.md", "# Add\n\nAdd ten.\n");
        project.write("starter.warp.toml", "source = 'k.cu'\n[buffers]\nx = '@in.csv'\n[[launch]]\n");
        project.write("solution.cu", experimentFiles["k.cu"]);
        project.write("check.toml", "[buffers]\nx = '@case.csv'\n[[case]]\n");

        const ProgramRun run = project.run(command.split(' '));
        VERIFY_CONTAINS(run.errors, "would replace the");
        QCOMPARE(run.status, 2);
        QVERIFY(project.isIntact());
    }

    void onlyARunThatPassedReplacesItsData()
    {
        const Project project;
        const QStringList words{"run",    "k.warp.toml",  "--save", "x=./in.csv",
                                "--save", "y=wanted.csv", "--save", "x=out.csv"};
        const ProgramRun failed = project.run(words + QStringList{"--expect", "y=[0, 0]"});
        VERIFY_CONTAINS(failed.errors, "--save did not replace ./in.csv");
        QCOMPARE(failed.status, 1);
        QVERIFY(project.isIntact());
        VERIFY_CONTAINS(project.read("out.csv").toStdString(), "12");

        QCOMPARE(project.run(words).status, 0);
        QCOMPARE(project.read("in.csv"), project.read("out.csv"));
    }

    void ctrlCStopsASave()
    {
        const Project project;
        project.write("out/y.csv", "old");
        const auto process =
            project.start({"run", "k.warp.toml", "--arg", "y=zeros(20000000)", "--save", "y=out/y.csv"});
        const fs::path folder = fs::canonical(project.place("out"));
        QVERIFY(QTest::qWaitFor([&] { return isWritingIn(process->processId(), folder); }, 120'000));
        kill(static_cast<pid_t>(process->processId()), SIGINT);
        const ProgramRun run = Terminal::finish(*process);
        VERIFY_CONTAINS(run.errors, "Stopped before anything was saved.");
        QCOMPARE(run.status, 1);
        QCOMPARE(project.read("out/y.csv"), "old");
        QCOMPARE(std::ranges::distance(fs::directory_iterator(folder)), 1);
    }

    void remotesThatAreAddedAtOnceAreAllKept()
    {
        Terminal terminal;
        terminal.setVariable("XDG_CONFIG_HOME", terminal.pathOf("config"));
        constexpr int count = 20;
        std::vector<std::unique_ptr<QProcess>> processes;
        processes.reserve(count);
        for (int number = 0; number < count; ++number) {
            processes.push_back(terminal.start({"remote", "add", QString::number(number), "--via", "env"}));
        }
        for (const auto &process : processes) {
            QCOMPARE(Terminal::finish(*process).status, 0);
        }
        QCOMPARE(terminal.run({"remote", "--json"}).json().value("remotes").toArray().size(), count);
    }
};

WARPGLASS_SUITE(OutputFilesTest)
#include "OutputFilesTest.moc"
