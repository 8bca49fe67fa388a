#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::test;

/// Textures, surfaces, tensor maps and PyTorch's accessors as arguments.
class ViewsTest : public QObject
{
    Q_OBJECT

    Terminal m_terminal;

    ProgramRun run(const QByteArray &source, const QStringList &words) const
    {
        const DeviceId device = deviceUnderTest();
        m_terminal.write("k.cu", source);
        return m_terminal.run(QStringList{"run", "k.cu", "--json", "--block=1", "--device",
                                          device.isSimulator() ? "sim" : QString::number(*device.ordinal)}
                              + words);
    }

    static QByteArray fetching(const QByteArray &fetch)
    {
        return "__global__ void k(cudaTextureObject_t t, float *out) { *out = " + fetch + "; }";
    }

private slots:
    void initTestCase()
    {
        if (!deviceUnderTest().isSimulator()
            && m_terminal.run({"devices", "--json"}).json()["devices"].toArray().size() < 2) {
            QSKIP("There is no GPU.");
        }
    }

    void fetches_data()
    {
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("fetch");
        QTest::addColumn<QString>("wanted");
        QTest::newRow("a flat buffer") << "[5, 6, 7]" << "tex1Dfetch<float>(t, 2)" << "7";
        QTest::newRow("a shaped buffer") << "iota(2, 3)" << "tex2D<float>(t, 9, 1)" << "5";
        QTest::newRow("filter") << "texture([0, 8], filter=linear)" << "tex1D<float>(t, 0.75f)" << "2";
        QTest::newRow("wrap") << "texture(iota(4), address=wrap, coordinates=normalized)"
                              << "tex1D<float>(t, 1.3f)" << "1";
        QTest::newRow("border") << "texture(iota(2, 2), address=[clamp, border], border=9)"
                                << "tex2D<float>(t, 5, 1) + tex2D<float>(t, 0, 5)" << "12";
        QTest::newRow("bytes") << "texture([[{0, 255, 0, 0}, {0, 0, 0, 0}]], type=uchar4, read=normalized)"
                               << "tex2D<float4>(t, 0, 0).y" << "1";
        QTest::newRow("volume") << "texture(iota(24), shape=[2, 3, 4])" << "tex3D<float>(t, 1, 2, 1)" << "21";
        QTest::newRow("layers") << "texture(iota(3, 4), memory=layered)" << "tex1DLayered<float>(t, 1, 2)"
                                << "9";
        QTest::newRow("pitched") << "texture(iota(2, 8), memory=pitched)" << "tex2D<float>(t, 1, 1)" << "9";
    }

    void fetches()
    {
        QFETCH(QString, value);
        QFETCH(QString, fetch);
        QFETCH(QString, wanted);
        const ProgramRun done = run(fetching(fetch.toUtf8()), {"--arg", "t=" + value, "--arg=out=[0]",
                                                               "--expect=out=[" + wanted + ']'});
        QVERIFY2(done.status == 0, done.message().c_str());
    }

    void refusesWhatAGpuWould()
    {
        for (const auto &[value, cause] : {std::pair("texture(iota(4), filter=cubic)", "is not a mode"),
                                           {"texture(iota(4), filtre=linear)", "has no option"},
                                           {"texture(zeros(4), type=float3)", "A texel cannot be"},
                                           {"texture(iota(4), shape=[3, 2])", "does not suit"},
                                           {"texture(out + 1)", "takes no offset"},
                                           {"surface(iota(4))", "does not take surface"},
                                           {"texture(null)", "needs a buffer"},
                                           {"texture()", "does not begin with a buffer"},
                                           {"texture(iota(4), type=int, filter=linear)", "filter"}}) {
            const ProgramRun done =
                run(fetching("tex1D<float>(t, 0)"), {"--arg", QString("t=") + value, "--arg=out=[0, 0]"});
            QCOMPARE(done.status, 2);
            VERIFY_CONTAINS(done.message(), cause);
        }
    }

    void aSurfaceWritesItsBuffer()
    {
        const ProgramRun done = run("__global__ void k(cudaSurfaceObject_t s) { "
                                    "surf2Dwrite(surf2Dread<int>(s, 4, 0) + 8, s, 0, 1); }",
                                    {"--arg=s=surface(iota(2, 2), type=int)", "--expect=s=[0, 1, 9, 3]"});
        QVERIFY2(done.status == 0, done.message().c_str());
    }

    void anAccessorHasItsBuffersShape()
    {
        const QByteArray source = R"(#include <torch/extension.h>
            #include <ATen/cuda/Atomic.cuh>
            using namespace at;
            C10_HOST_DEVICE inline Half twice(Half x) { return x * 2; }
            __global__ void k(PackedTensorAccessor64<BFloat16, 4> in, Half *out) {
                out[0] = twice(float(in[1][0][2][1]));
                gpuAtomicAdd(&out[1], Half(in.size(2) + 10 * in.stride(0)));
            }
            struct Layer { torch::Tensor weights; };
            TORCH_LIBRARY(ops, m) { m.def("f(Tensor a) -> Tensor"); })";
        const ProgramRun done = run(source, {"--arg=in=tensor(iota(12), shape=[2, 1, 3, 2])",
                                             "--arg=out=[0, 1]", "--expect=out=[22, 64]"});
        QVERIFY2(done.status == 0, done.message().c_str());
        VERIFY_CONTAINS(run(source, {"--arg=in=iota(3, 4)", "--arg=out=[0, 1]"}).message(),
                        "needs a shape of 4 sizes");
    }

    void dispatchedTypesAreCompiled()
    {
        // An installed PyTorch's headers are not read.
        QVERIFY(QDir().mkpath(m_terminal.pathOf("include/torch")));
        m_terminal.write("include/torch/extension.h", "#error read");
        m_terminal.write("d.cu", R"(#include <torch/extension.h>
            template <class T> __global__ void some(T *p) { *p += 1; }
            template <class T> __global__ void cased(const T *p) {}
            void f(torch::Tensor t) {
                AT_DISPATCH_FLOATING_TYPES_AND_HALF(t.scalar_type(), "f", ([&] { some<<<1, 1>>>(t.data_ptr<scalar_t>()); }));
                AT_DISPATCH_SWITCH(t.scalar_type(), "f", AT_DISPATCH_CASE(at::ScalarType::Long, [&] { cased<scalar_t><<<1, 1>>>(nullptr); }));
            })");
        QStringList names;
        const QJsonObject report = m_terminal.run({"compile", "d.cu", "-I", "include", "--json"}).json();
        const QJsonArray kernels = report["kernels"].toArray();
        for (const auto &kernel : kernels) {
            names += kernel.toObject().value("name").toString();
        }
        names.sort();
        QCOMPARE(names, QStringList({"cased<long>", "some<c10::Half>", "some<double>", "some<float>"}));
    }

    void textureReferencesAreExplained()
    {
        const ProgramRun done = run("texture<float, 2, cudaReadModeElementType> image;\n__global__ void "
                                    "k(float *p) { *p = tex2D(image, 0, 0); }\nint main() {}",
                                    {});
        VERIFY_CONTAINS(done.output, "CUDA 12 removed texture references");
    }
};

WARPGLASS_SUITE(ViewsTest)

#include "ViewsTest.moc"
