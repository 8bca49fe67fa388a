#include "core/worker/CompileCache.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QDir>

using namespace warpglass;
using namespace warpglass::test;
using worker::CompileCache;

class CompileCacheTest : public QObject
{
    Q_OBJECT

    std::string pathOf(const QString &name) const { return m_terminal->pathOf(name).toStdString(); }

    CompileRequest requestFor(const std::string &text) const
    {
        return {.source = {pathOf("k.cu"), text}, .options = {.includePaths = {pathOf("include")}}};
    }

    QFileInfoList entries() const
    {
        return QDir(m_terminal->pathOf("warpglass/kernels")).entryInfoList(QDir::Files);
    }

    std::optional<Terminal> m_terminal;

private slots:
    void init()
    {
        m_terminal.emplace();
        m_terminal->setVariable("XDG_CACHE_HOME", m_terminal->pathOf(""));
        QDir(m_terminal->pathOf("")).mkpath("include");
    }

    void theKeyHasAllThatGoesIn()
    {
        CompileRequest request = requestFor("#include \"outer.h\"\n");
        QList<std::string> keys;
        const auto isNew = [&] {
            keys += CompileCache::keyOf(request).value();
            return keys.count(keys.back()) == 1;
        };
        QVERIFY(isNew());
        QVERIFY(!isNew());
        m_terminal->write("include/outer.h", "  #  include <inner.h>\n");
        QVERIFY(isNew());
        m_terminal->write("include/inner.h", "#define N 1\n");
        QVERIFY(isNew());
        m_terminal->write("include/inner.h", "#define N 2\n");
        QVERIFY(isNew());
        m_terminal->write("outer.h", "// It hides the other.\n");
        QVERIFY(isNew());
        request.unsavedHeaders.push_back({pathOf("outer.h"), "// Edited.\n"});
        QVERIFY(isNew());
        request.options.fastMath = true;
        QVERIFY(isNew());
    }

    void thereIsNoKeyForWhatCannotBeListed()
    {
        for (const char *text :
             {"#include HEADER\n", "#if __has_include(<x.h>)\n#endif\n", "auto t = __TIME__;"}) {
            QVERIFY2(!CompileCache::keyOf(requestFor(text)), text);
        }
    }

    void staysWithinItsSizeAndKeepsWhatWasUsedLast()
    {
        const CompileCache cache(pathOf("warpglass/kernels"), 35'000);
        const Compilation compilation{.image = {.ptx = std::string(10'000, 'x')}};
        int hours = 3;
        for (const std::string key : {"a", "b", "c"}) {
            cache.store(key, compilation);
            const QFileInfoList newestFirst =
                QDir(m_terminal->pathOf("warpglass/kernels")).entryInfoList(QDir::Files, QDir::Time);
            std::filesystem::last_write_time(newestFirst.front().filesystemFilePath(),
                                             std::filesystem::file_time_type::clock::now()
                                                 - std::chrono::hours(hours--));
        }
        QCOMPARE(cache.find("a").value().image.ptx, compilation.image.ptx);
        cache.store("d", compilation);
        QCOMPARE(entries().size(), 3);
        QVERIFY(cache.find("a") && !cache.find("b") && cache.find("c") && cache.find("d"));
    }

    void aRunUsesItUnlessItIsDamagedOrAHeaderHasChanged()
    {
        // Only slow compiles are kept, and CUB's headers take seconds.
        m_terminal->write("k.cu", "#include <cub/block/block_reduce.cuh>\n#include \"n.h\"\n"
                                  "__global__ void k(int *x) { *x = cub::BlockReduce<int, 1>().Sum(N); }");
        const auto result = [this] {
            return m_terminal
                ->run({"run", "k.cu", "--json", "--device=sim", "--no-check", "--block=1", "--arg=x=[0]"})
                .json()
                .value("buffers")[0]["values"][0]
                .toInt();
        };
        m_terminal->write("n.h", "#define N 1");
        QCOMPARE(result(), 1);
        QCOMPARE(entries().size(), 1);
        const QString entry = entries().front().filePath();
        const QDateTime made = QFileInfo(entry).birthTime();
        QCOMPARE(result(), 1);
        QCOMPARE(QFileInfo(entry).birthTime(), made); // Compiling would have replaced it.

        QFile file(entry);
        QVERIFY(file.open(QIODevice::ReadWrite));
        const QByteArray damaged = file.readAll().replace(".entry", ".etnry");
        QVERIFY(file.seek(0) && file.write(damaged) == damaged.size());
        file.close();
        QCOMPARE(result(), 1);
        QVERIFY(file.open(QIODevice::ReadOnly) && file.readAll().contains(".entry"));
        m_terminal->write("n.h", "#define N 2");
        QCOMPARE(result(), 2);
    }
};

WARPGLASS_SUITE(CompileCacheTest)
#include "CompileCacheTest.moc"
