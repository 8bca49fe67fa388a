#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// savez_compressed(x=arange(6.).reshape(1, 2, 1, 3), weights=array([7, 8], dtype="i2"))
constexpr const char *savedByNumPy =
    "UEsDBBQAAAAIAAAAIQCpcg5TWwAAALAAAAAFABQAeC5ucHkBABAAsAAAAAAAAABbAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxc"
    "pG6loG6TZqGuo6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GoY6CkY6CkDSWFNHoVaBDMDFgAI+2EMZDhCKA0oLQGkR"
    "BwBQSwMEFAAAAAgAAAAhAMuFAeVIAAAAhAAAAAsAFAB3ZWlnaHRzLm5weQEAEACEAAAAAAAAAEgAAAAAAAAAm+wX6hsQychQ"
    "xlCtnpJanFykbqWgbpNppK6joJ6WX1RSlJgXn1+UkgoSd0vMKU4FihdnJBakAvkaRjqaOgq1ChQALnYGDgYAUEsBAhQDFAAA"
    "AAgAAAAhAKlyDlNbAAAAsAAAAAUAAAAAAAAAAAAAAIABAAAAAHgubnB5UEsBAhQDFAAAAAgAAAAhAMuFAeVIAAAAhAAAAAsA"
    "AAAAAAAAAAAAAIABkgAAAHdlaWdodHMubnB5UEsFBgAAAAACAAIAbAAAABcBAAAAAA==";

} // namespace

class NpzTest : public QObject
{
    Q_OBJECT

    Terminal m_terminal;

    ProgramRun run(const QStringList &words) const
    {
        return m_terminal.run(QStringList{"run", "k.cu", "--json", "--block=1", "--device=sim"} + words);
    }

private slots:
    void initTestCase()
    {
        m_terminal.write("k.cu",
                         "#include <torch/extension.h>\n__global__ void "
                         "k(torch::PackedTensorAccessor32<float, 4> x, int *y) { y[0] += x[0][1][0][2]; }");
        m_terminal.write("in.npz", QByteArray::fromBase64(savedByNumPy));
    }

    void readsByNameAndSavesTogether()
    {
        const ProgramRun first = run({"--arg=x=@in.npz", "--arg=y=@in.npz:weights", "--expect=y=[12, 8]",
                                      "--save=x=out.npz", "--save=y=out.npz"});
        QVERIFY2(first.status == 0, first.message().c_str());
        const ProgramRun second =
            run({"--arg=x=tensor(@out.npz, shape=[1, 2, 1, 3])", "--arg=y=@out.npz", "--expect=y=[17, 8]"});
        QVERIFY2(second.status == 0, second.message().c_str());
    }

    void guessesNoArray()
    {
        VERIFY_CONTAINS(run({"--arg=x=@in.npz", "--arg=y=@in.npz"}).output, "It has: x, weights");
        VERIFY_CONTAINS(run({"--arg=x=@in.npz:z", "--arg=y=[0]"}).message(), "no array");
    }

    void losesNoArray()
    {
        VERIFY_CONTAINS(run({"--arg=x=@in.npz", "--arg=y=[0]", "--save=x=in.npz"}).message(),
                        "would lose weights");
        QCOMPARE(m_terminal.read("in.npz"), QByteArray::fromBase64(savedByNumPy));
        m_terminal.write("cut.npz", m_terminal.read("in.npz").chopped(30));
        VERIFY_CONTAINS(run({"--arg=x=@in.npz", "--arg=y=[0]", "--save=x=cut.npz"}).message(),
                        "may lose arrays");

        // The first of the two checksums of weights.
        QByteArray inconsistent = QByteArray::fromBase64(savedByNumPy);
        inconsistent[inconsistent.indexOf("\xcb\x85\x01\xe5")] = 0;
        m_terminal.write("odd.npz", inconsistent);
        VERIFY_CONTAINS(run({"--arg=x=@in.npz", "--arg=y=[0]", "--save=x=odd.npz"}).message(),
                        "would lose weights");
    }

    void refusesDamage()
    {
        QCOMPARE(run({"--arg=x=@in.npz", "--arg=y=[0, 0x41414141]", "--save=y=y.npz"}).status, 0);
        const QByteArray whole = m_terminal.read("y.npz");
        for (const QByteArray &bytes :
             {whole.left(100), QByteArray(whole).replace("AAAA", "AAAB"), QByteArray()}) {
            m_terminal.write("bad.npz", bytes);
            QCOMPARE(run({"--arg=x=@in.npz", "--arg=y=@bad.npz"}).json().value("status"), "bad-file");
        }
    }
};

WARPGLASS_SUITE(NpzTest)

#include "NpzTest.moc"
