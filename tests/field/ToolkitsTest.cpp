#include "core/compile/nvrtc/Installation.h"
#include "tests/field/StandIns.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// No real toolkit has this version, so this computer's own do not get in the way.
constexpr Version marked{12, 77};

void writeLibraries(const Sandbox &sandbox, const QString &folder, const QString &version = "12.77")
{
    sandbox.write(folder + "/libnvrtc.so." + version.section('.', 0, 0), {});
    sandbox.write(folder + "/libnvrtc-builtins.so." + version, {});
}

} // namespace

class ToolkitsTest : public QObject
{
    Q_OBJECT

private slots:
    void aToolkitIsFoundWithItsHeaders_data()
    {
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QString>("libraries");
        QTest::addColumn<QStringList>("folders"); // Of the runtime, the compiler, CCCL and cuRAND.
        const auto all = [](const QString &folder) { return QStringList(4, folder); };
        const QString wheels = "t/lib/python3.12/site-packages/nvidia/";
        QTest::newRow("installer") << "CUDA_HOME" << "t/lib64" << all("t/include");
        QTest::newRow("distribution") << "CUDA_PATH" << "t/lib/x86_64-linux-gnu" << all("t/include");
        QTest::newRow("module load") << "PATH" << "t/lib64" << all("t/include");
        QTest::newRow("conda") << "CONDA_PREFIX" << "t/lib" << all("t/targets/x86_64-linux/include");
        QTest::newRow("conda, not active")
            << "HOME" << "t/env/lib" << all("t/env/targets/x86_64-linux/include");
        QTest::newRow("fetched") << "XDG_DATA_HOME" << "t/warpglass/cuda/lib"
                                 << all("t/warpglass/cuda/include");
        QTest::newRow("pip, CUDA 12")
            << "VIRTUAL_ENV" << wheels + "cuda_nvrtc/lib"
            << QStringList{wheels + "cuda_runtime/include", wheels + "cuda_nvcc/include",
                           wheels + "cuda_cccl/include", wheels + "curand/include"};
        QTest::newRow("pip, CUDA 13") << "VIRTUAL_ENV" << wheels + "cu13/lib"
                                      << QStringList{wheels + "cu13/include", wheels + "cu13/include",
                                                     wheels + "cu13/include/cccl", wheels + "cu13/include"};
    }

    void aToolkitIsFoundWithItsHeaders()
    {
        QFETCH(QString, variable);
        QFETCH(QString, libraries);
        QFETCH(QStringList, folders);
        const Sandbox sandbox;
        writeLibraries(sandbox, libraries);
        for (const char *header : {"cuda_fp16.h", "crt/mma.h", "cuda/std/type_traits", "curand_kernel.h"}) {
            sandbox.write(folders.takeFirst() + '/' + header, {});
        }
        sandbox.write("t/bin/nvcc", {});
        sandbox.write("t/.conda/environments.txt", sandbox.path("t/env").toUtf8() + '\n');
        const QByteArray name = variable.toUtf8();
        const Variable anywhere("WARPGLASS_CUDA", "");
        const Variable pointer(name.constData(), sandbox.path(variable == "PATH" ? "t/bin" : "t"));

        const std::vector<compile::Installation> found = compile::searchToolkits().installations;
        const auto ours = std::ranges::find(found, marked, &compile::Installation::version);
        QVERIFY(ours != found.end());
        QCOMPARE(ours->library.parent_path().string(), sandbox.path(libraries).toStdString());
        QVERIFY(ours->missingHeaders.empty());
    }

    void aNewerNvrtcWithoutHeadersComesLast()
    {
        const Sandbox sandbox;
        writeLibraries(sandbox, "t/lib/python3.12/site-packages/nvidia/cu13/lib", "13.77");
        const Variable pointer("VIRTUAL_ENV", sandbox.path("t"));
        QVERIFY(compile::searchToolkits().installations.at(0).missingHeaders.empty());
    }
};

WARPGLASS_SUITE(ToolkitsTest)
#include "ToolkitsTest.moc"
