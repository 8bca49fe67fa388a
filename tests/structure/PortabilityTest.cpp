#include "tests/structure/Sources.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

namespace {

/// Any header that is not the project's, the C++ library's or one of these libraries' is taken for the
/// system's.
bool isSystemHeader(const QString &header)
{
    static const QRegularExpression portable(
        R"(^(core|ui|warpglass|fmt|tl|nlohmann|toml\+\+|CLI|Qsci|Qt\w+|elfutils|Eigen|xbyak)/|\.(moc|inc)$)"
        R"(|^(AttributeNames|archive|archive_entry|arm_neon|csv|cuda|cuda_occupancy|nvrtc|cxxabi|dwarf|elf|gelf|immintrin|qcustomplot)\.h$)"
        R"(|^(cuda_runtime_api|driver_types|library_types|surface_types|texture_types)\.h$)");
    return header.contains('.') ? !portable.match(header).hasMatch()
                                : header == "csignal" || header == "cerrno" || header == "QProcess";
}

QStringList matchesIn(const QString &text, const QRegularExpression &pattern)
{
    QStringList found;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(text)) {
        found += match.captured();
    }
    return found;
}

QStringList systemUses(const QString &text)
{
    // The C++ library's headers declare many of the system's functions too, so the includes do not tell all.
    static const QRegularExpression call(
        R"((?<![\w>)])::[a-z_]\w*\(|\b(errno|environ|SIG(INT|TERM|KILL|SEGV|PIPE|HUP|CHLD|_IGN|_DFL)|QProcess)\b)"
        R"(|\b(pid_t|ssize_t|Q_OS_\w+|__linux__|(pthread|posix)_\w+|std::(signal|raise|system))\b)"
        R"(|(?<![\w.>:])(dl(open|sym|close)|fork|exec[lv]p?e?|popen|mmap|munmap|madvise|mprotect|ioctl|fcntl|isatty)"
        R"(|fileno|getpid|getuid|setenv|unsetenv|sigaction|syscall|sysconf|usleep|_exit|mkstemp|mkdtemp|realpath)\()");
    static const QRegularExpression path(
        R"(^/(proc|sys|dev|etc|usr|opt|tmp|var|run|bin|lib)\b.*|^(proc|sys)/(?!.*\.h$).+)");

    const auto [code, strings] = warpglass::test::splitSource(text);
    QStringList uses = matchesIn(code, call);
    std::ranges::copy_if(warpglass::test::includesIn(text), std::back_inserter(uses), isSystemHeader);
    for (const QString &string : strings) {
        uses += matchesIn(string, path);
    }
    return uses;
}

QStringList longDoubleUses(const QString &text)
{
    static const QRegularExpression use(
        R"(\blong\s+double\b|\bdouble\s+long\b|\bLDBL_\w+|\b(strtold|stold)\b)"
        R"(|\b(ceil|floor|round|trunc|sqrt|pow|exp|log|log2|fabs|fmod|fma|ldexp|frexp)l\b)"
        R"(|(?<![\w.])((\d[\d']*\.|\.\d)[\d']*([eE][-+]?\d+)?|\d+[eE][-+]?\d+|0[xX][[:xdigit:].']+[pP][-+]?\d+)[lL]\b)");
    return matchesIn(warpglass::test::splitSource(text).code, use);
}

QStringList breachesIn(const QString &path, const QString &text)
{
    QStringList breaches = longDoubleUses(text);
    if (!path.startsWith("core/platform/")) {
        breaches += systemUses(text);
    }
    return breaches;
}

} // namespace

/// What is particular to the operating system stays in core/platform. No source uses long double, whose width
/// differs between processors.
class PortabilityTest : public QObject
{
    Q_OBJECT

private slots:
    void theSourcesArePortable()
    {
        QVERIFY(warpglass::test::productSources().contains("core/base/Error.h"));
        QStringList problems;
        for (const auto &[path, text] : warpglass::test::productSources().asKeyValueRange()) {
            for (const QString &breach : breachesIn(path, text)) {
                problems += path + " uses " + breach;
            }
        }
        QVERIFY2(problems.isEmpty(), qPrintable(problems.join('\n')));
    }

    void theSystemIsNoticedOutsidePlatform_data()
    {
        QTest::addColumn<QString>("text");
        for (const char *text :
             {"#include <unistd.h>", "#include <sys/mman.h>", "#include <linux/landlock.h>",
              "#include <csignal>", "QProcess script;", "int file = ::open(path, 0);",
              "void *library = dlopen(name, 0);", "stop(SIGINT);", "return errno;",
              "read(\"/proc/meminfo\");", "read(root / \"sys/power/state\");",
              "char quote = '\"'; isatty(2); const char *empty = \"\";"}) {
            QTest::newRow(text) << text;
        }
    }

    void theSystemIsNoticedOutsidePlatform()
    {
        QFETCH(QString, text);
        QCOMPARE(breachesIn("ui/window/A.cpp", text).size(), 1);
        QCOMPARE(breachesIn("core/platform/A.cpp", text), QStringList());
    }

    void longDoubleIsNoticedEverywhere()
    {
        for (const char *text :
             {"long double x;", "x = 1.0L;", "x = .5l;", "x = 1e9L;", "x = 0x1.fep127L;", "ceill(x)"}) {
            QVERIFY2(breachesIn("core/platform/A.cpp", text).size() == 1, text);
        }
    }

    void wordsAndIntegersAreNoBreach()
    {
        for (const char *text :
             {"// errno is a long double", "name = \"long double\";", "name = \"sys/time.h\";",
              "x = 1L + 0x1e5L;", "file.open(path); QFile::exists(path);"}) {
            QCOMPARE(breachesIn("core/model/A.cpp", text), QStringList());
        }
    }
};

WARPGLASS_SUITE(PortabilityTest)
#include "PortabilityTest.moc"
