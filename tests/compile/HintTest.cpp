#include "tests/compile/Compiling.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

QString kernelWith(const QString &body, const QString &before = {})
{
    return before + "__global__ void k(float *out, const float *in, int n)\n{\n    " + body + "\n}\n";
}

Diagnostic firstErrorOf(const QString &source)
{
    const Compilation compilation = compiled(source.toStdString());
    const auto error = std::ranges::find(compilation.diagnostics, Severity::Error, &Diagnostic::severity);
    return error != compilation.diagnostics.end() ? *error : Diagnostic{.message = "It compiles."};
}

} // namespace

/// Beginners' mistakes, through the real compiler.
class HintTest : public QObject
{
    Q_OBJECT

private slots:
    void aFixMakesItCompile_data()
    {
        QTest::addColumn<QString>("source");
        for (const char *body : {"int i = 0\n    out[i] = 1;", "out[0] = 1 // é", "out[threadidx.x] = 1;",
                                 "out[threadIdx.X] = 1;", "out[blockDIM.x] = 1;", "syncthreads();",
                                 "_shared_ float s[4]; out[0] = s[n];", "atomicAdd(out[0], 1.0f);",
                                 "atomicadd(out, 1.0f);", "float total = 0; out[0] = totl;"}) {
            QTest::newRow(body) << kernelWith(body);
        }
        QTest::newRow("a struct's semicolon") << kernelWith("out[0] = 1;", "struct P { int x; }\n");
        QTest::newRow("_global_") << "_global_ void k(float *out)\n{\n    out[0] = 1;\n}\n";
    }

    void aFixMakesItCompile()
    {
        QFETCH(QString, source);
        const Diagnostic error = firstErrorOf(source);
        QVERIFY2(error.fix && !error.hint.empty(), error.message.c_str());
        QStringList lines = source.split('\n');
        QString &line = lines[error.fix->line - 1];
        const QString removed = QString::fromStdString(error.fix->removed);
        QCOMPARE(line.mid(error.fix->column - 1, removed.size()), removed);
        line.replace(error.fix->column - 1, removed.size(), QString::fromStdString(error.fix->inserted));
        VERIFY_COMPILED(compiled(lines.join('\n').toStdString()));
    }

    void offersNoFixWhereThereAreSeveralWays()
    {
        for (const char *body : {"__shared__ float s[n]; out[0] = s[0];", "float s[n]; out[0] = s[0];",
                                 "in[0] = 1;", "threadIdx.x = 3;", "return 1;"}) {
            const Diagnostic error = firstErrorOf(kernelWith(body));
            QVERIFY2(!error.hint.empty() && !error.fix, body);
        }
    }
};

WARPGLASS_SUITE(HintTest)
#include "HintTest.moc"
