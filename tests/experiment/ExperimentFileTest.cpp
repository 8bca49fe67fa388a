#include "core/experiment/files/ExperimentFile.h"
#include "tests/experiment/Workbench.h"

#include <random>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

constexpr auto experimentPath = "/course/week1/k.warp.toml";

std::string problemWith(const std::string &text)
{
    const auto parsed = parseExperiment(text, experimentPath);
    return parsed ? "(none)" : parsed.error().message();
}

std::string changed(const std::string &text, const std::function<void(Experiment &)> &change)
{
    Experiment experiment = parseExperiment(text, experimentPath).value();
    change(experiment);
    return experimentText(experiment, experimentPath, text);
}

void changeAtRandom(Experiment &experiment, std::mt19937 &random)
{
    const auto pick = [&random](const std::vector<std::string> &texts) {
        return texts[random() % texts.size()];
    };
    const std::string name = pick({"n", "in", "raw", "pairs", "bias", "m.elements", "größe"});
    const std::string value =
        pick({"1", "-0", "2.50", "1e+16", "nan", "true", "[1,\n2]", "\"a\\b\" # 'c'", "iota(n)", "{x=1}"});
    const auto launch =
        experiment.launches.begin() + static_cast<std::ptrdiff_t>(random() % experiment.launches.size());
    const std::vector<std::function<void()>> changes{
        [&] { launch->arguments[name] = value; },
        [&] { launch->arguments.erase(name); },
        [&] { launch->grid = pick({"", "3", "n, 2"}); },
        [&] { launch->swaps.resize(random() % 3, {name, "out"}); },
        [&] { experiment.launches.insert(launch, Launch{pick({"", "f<1>"})}); },
        [&] { experiment.launches.erase(launch, launch + (experiment.launches.size() > 1 ? 1 : 0)); },
        [&] { experiment.scalars[name] = value; },
        [&] { experiment.symbols.erase(name); },
        [&] { experiment.expectations[name] = {value, {}, {0.5}}; },
        [&] { experiment.expectations[name] = {{}, Launch{"plain", pick({"", "2"})}}; },
        [&] { experiment.expectations.erase(name); },
        [&] { experiment.edits[name][{random() % 3, pick({"", "at.x"})}] = value; },
        [&] { experiment.options = {}; },
    };
    changes[random() % changes.size()]();
}

} // namespace

class ExperimentFileTest : public QObject
{
    Q_OBJECT

    const std::string m_sample = sourcePath("tests/experiment/samples/version1/every-key.warp.toml");

private slots:
    void opensAndRunsVersionOne()
    {
        const auto stored = loadExperiment(m_sample);
        VERIFY_OK(stored);
        const Experiment &experiment = stored->experiment;
        const CompileOptions options{true,
                                     true,
                                     LanguageStandard::Cpp20,
                                     {"SCALE=2", "CHECKED"},
                                     {sourcePath("tests/experiment/samples/version1/include")},
                                     64};
        QCOMPARE(experiment.options, options);
        const Launch second{"scale", "1, 1", "n", "16", {}, "2", 2, {{"in", "out"}}};
        QCOMPARE(experiment.launches.at(1), second);
        QVERIFY(experiment.usesDefaults);

        const RunRecord report = Runner().run(experiment, {.device = DeviceId::simulator()}).result();
        VERIFY_CONTAINS(report.verdict(), "All 2 expectations are met");
        QCOMPARE(contentsOf(report.results, "raw"), "240, 110");
        QCOMPARE(contentsOf(report.inputs, "out"), "2x2: 0, 0, 0, 0");
    }

    void namesWhatItDoesNotKnow()
    {
        VERIFY_CONTAINS(problemWith("version = 2\nfuture = 1"),
                        "is of version 2, but this Warpglass reads up to version 1");
        VERIFY_CONTAINS(problemWith("[[launch]]\n\ngird = 1"),
                        "line 3: The key 'gird' is unknown. The keys here are: kernel, grid");
        VERIFY_CONTAINS(problemWith("[[launch]]\ngrid = iota(3)"), "line 2, column");
        VERIFY_CONTAINS(problemWith("source = 3"), "'source' must be a text in quotes");
        VERIFY_CONTAINS(problemWith("launch.swap = ['a']"), "two buffers");
        VERIFY_CONTAINS(problemWith("compile.standard = 98"), "11, 14, 17 or 20");
        VERIFY_CONTAINS(problemWith("expect.x.absolute = 1"), "either 'values' or 'reference'");
        VERIFY_CONTAINS(problemWith("expect.x = {values = [1], relative = -1}"), "a number from 0 up");
        VERIFY_CONTAINS(problemWith("scalars.a = " + std::string(100'000, '[')), "depth");
        VERIFY_CONTAINS(problemWith(QByteArray("a.").repeated(100'000).toStdString() + "a = 1"),
                        "nested too deeply");
    }

    void countsOnlyTheDotsOfKeys()
    {
        const auto repeated = [](const char *text, int count) {
            return QByteArray(text).repeated(count).toStdString();
        };
        for (const std::string &deep :
             {repeated("\",\".", 40'000) + "a = 1", '[' + repeated("'=#' . ", 40'000) + "a]",
              "a = \"\\\"#\"\n" + repeated("'('.", 40'000) + "a = 1",
              repeated((repeated("a.", 200) + "a = {").c_str(), 200) + repeated("}", 200)}) {
            VERIFY_CONTAINS(problemWith(deep), "nested too deeply");
        }
        const std::string dots(300, '.');
        const std::string commented = "# it's " + dots + "\nscalars.n = 1 # " + dots;
        for (const std::string &shallow :
             {commented, "buffers.text = '\"" + dots + "\"'", "buffers.text = \"\"\"\"\n" + dots + "\"\"\"\"",
              "buffers.x = [" + repeated("{x = 1.5}, 2.5, ", 999) + ']'}) {
            VERIFY_OK(parseExperiment(shallow, "a.warp.toml"));
        }
    }

    void namesNoCommandAndNoFileToWrite()
    {
        for (const char *text : {"via = 'ssh host'", "save.x = 'x.bin'", "launch.save = 'x.bin'",
                                 "compile.flags = ['--keep']"}) {
            VERIFY_CONTAINS(problemWith(text), "is unknown");
        }
    }

    void writesAShortFile()
    {
        const Experiment experiment{.source = {"/course/week1/k.cu"},
                                    .launches = {{.grid = "ceil(n / 256)",
                                                  .block = "256",
                                                  .arguments = {{"n", "5"}, {"x", "@a.npy"}}}},
                                    .dataFolder = "/course/data"};
        QCOMPARE(experimentText(experiment, experimentPath),
                 "version = 1\nsource = \"k.cu\"\n\n[[launch]]\ngrid = \"ceil(n / 256)\"\nblock = 256\n"
                 "args.n = 5\nargs.x = \"@../data/a.npy\"\n");
    }

    void rewritesOnlyWhatChanged()
    {
        const std::string text = "# Mine\r\n[[launch]]  # first\r\nblock=[ 16,16 ]\r\n'grid'   = 0x10  # "
                                 "größe\r\nargs = { a = 1, b = 2 }\r\n\r\n# The end";
        const auto with = [&text](const char *before, const char *after) {
            return QString::fromStdString(text).replace(before, after).toStdString() + "\r\n";
        };
        QCOMPARE(changed(text, [](Experiment &) {}), text);
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].grid = "n"; }), with("0x10", "\"n\""));
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].grid = ""; }),
                 with("'grid'   = 0x10  ", ""));
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].arguments["c"] = "3"; }),
                 with("b = 2", "b = 2, c = 3"));
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].arguments.erase("a"); }),
                 with("a = 1, ", ""));
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].arguments.erase("b"); }),
                 with(", b = 2", ""));
        QCOMPARE(changed(text, [](Experiment &e) { e.launches[0].repeat = "9"; }),
                 with("}\r\n", "}\r\nrepeat = 9\r\n"));
        QCOMPARE(changed("[launch]\ngrid = 1 # one\n", [](Experiment &e) { e.launches[0].grid = "2"; }),
                 "[[launch]]\ngrid = 2 # one\n");
    }

    void keepsValuesAndCommentsThroughAnyChanges()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 30; ++round) {
            std::string text = readSource(m_sample).value().source.text;
            Experiment experiment = parseExperiment(text, experimentPath).value();
            for (int step = 0; step < 8; ++step) {
                changeAtRandom(experiment, random);
                text = experimentText(experiment, experimentPath, text);
                QVERIFY2(parseExperiment(text, experimentPath).value_or(Experiment()) == experiment,
                         text.c_str());
                VERIFY_CONTAINS(text, "    # everything follows this\n");
                VERIFY_CONTAINS(text, "# Then the real work.");
            }
        }
    }

    void savesBesideTheSource()
    {
        const Folder folder;
        Experiment experiment = loadExperiment(folder.write("k.cu", "// k")).value().experiment;
        experiment.launches[0].block = "8";
        const std::string file = experimentPathFor(experiment.source.path);
        VERIFY_OK(saveExperiment(experiment, file));
        QCOMPARE(loadExperiment(file).value().experiment.launches, experiment.launches);
        QCOMPARE(loadExperiment(folder.write("k.warp.toml", "")).value().experiment.source.text, "// k");

        folder.write("k.warp.toml", "version = 2");
        QVERIFY(!saveExperiment(experiment, file));
        QCOMPARE(folder.read("k.warp.toml"), "version = 2");
        VERIFY_CONTAINS(saveExperiment(experiment, folder.path("no/k.warp.toml")).error().cause,
                        "Could not write");
        VERIFY_CONTAINS(loadExperiment(folder.write("other.warp.toml", "")).error().cause,
                        "There is no file");
    }

    void keepsTheBytesOfASource()
    {
        using namespace std::string_literals;
        const Folder folder;
        const std::vector<std::pair<std::string, std::string>> cases{
            {"// é\r\nint a;\nint b;\r", "x"},
            {"\xef\xbb\xbf// é", "x"},
            {"// \xe9\x81 é\r\n", "x"},
            {"\xff\xfe/\0\xe9\0\r\0\n\0"s, "x\0"s},
            {"\xfe\xff\0/\xd8\x3d\xde\x00"s, "\0x"s},
        };
        for (const auto &[bytes, appended] : cases) {
            StoredSource stored = readSource(folder.write("s.cu", bytes)).value();
            QVERIFY(stored.source.text.starts_with('/'));
            stored.source.text += 'x';
            VERIFY_OK(platform::writeFiles({pendingTextFile(stored)}));
            QCOMPARE(folder.read("s.cu"), bytes + appended);
        }
    }

    void savesInOneEncoding()
    {
        const Folder folder;
        const std::vector<std::array<std::string, 3>> cases{
            {"// gr\xf6\xdf", "é", "// gr\xf6\xdf\xe9"},
            {"// gr\xf6\xdf", "é→", "// größé→"},
            {"// \xc3", "©", "// Ã©"}, // In Latin-1 these two would read back as "é".
        };
        for (const auto &[bytes, typed, saved] : cases) {
            StoredSource stored = readSource(folder.write("s.cu", bytes)).value();
            stored.source.text += typed;
            VERIFY_OK(platform::writeFiles({pendingTextFile(stored)}));
            QCOMPARE(folder.read("s.cu"), saved);
            QCOMPARE(readSource(folder.path("s.cu")).value().source.text, stored.source.text);
        }
        VERIFY_CONTAINS(readSource(folder.write("s.cu", "\xef\xbb\xbf// \xf6")).error().hint,
                        "Save it as UTF-8");
    }

    void refusesAHugeSourceWithoutReadingIt()
    {
        const Folder folder;
        std::filesystem::resize_file(folder.write("huge.cu", ""), std::uint64_t{1} << 36);
        VERIFY_CONTAINS(readSource(folder.path("huge.cu")).error().cause,
                        "the limit for such a file is 16 MiB");
        VERIFY_CONTAINS(readSource(folder.path("")).error().cause, "not a regular file");
    }
};

WARPGLASS_SUITE(ExperimentFileTest)
#include "ExperimentFileTest.moc"
