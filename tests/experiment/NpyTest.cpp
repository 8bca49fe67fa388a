#include "core/data/files/DataFiles.h"
#include "tests/experiment/Workbench.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

std::string npyFile(const std::string &descr, const std::string &shape, const char *hex,
                    const char *fortran = "False")
{
    const std::string header =
        fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr, fortran, shape);
    return fmt::format("\x93NUMPY\1{}{}{}{}", '\0', static_cast<char>(header.size()), '\0', header)
           + QByteArray::fromHex(hex).toStdString();
}

} // namespace

class NpyTest : public QObject
{
    Q_OBJECT

    std::string read(const std::string &bytes, std::string_view type)
    {
        return contentsOf(importBuffer(m_folder.write("a.NPY", bytes), typeNamed(type)));
    }

    Folder m_folder;

private slots:
    void readsEitherByteOrderAndConverts()
    {
        QCOMPARE(read(npyFile("'<i2'", "(2,)", "0100 feff"), "short"), "1, -2");
        QCOMPARE(read(npyFile("'>i2'", "(2L,)", "0001 fffe"), "double"), "1, -2");
        QCOMPARE(read(npyFile("'>f8'", "()", "3fb999999999999a"), "float"), "0.1");
        QCOMPARE(read(npyFile("'<u8'", "(1,)", "0100000000002000"), "longlong"), "9007199254740993");
        QCOMPARE(read(npyFile("'<c8'", "(1,)", "0000803f 00000040"), "float2"), "{x=1, y=2}");
        QCOMPARE(read(npyFile("'<V2'", "(1,)", "803f"), "bfloat16"), "1");
        QCOMPARE(read(npyFile("'<f4'", "(0,)", ""), "float"), "");
    }

    void narrowsLongArraysWithOddNumbersInside()
    {
        const std::string path = m_folder.path("wide.npy");
        VERIFY_OK(exportBuffer(bufferOf(typeNamed("double"), "fill(400000, i == 200000 ? 1 / 0 : i)"), path));
        const Buffer wanted = bufferOf(typeNamed("float"), "fill(400000, i == 200000 ? 1 / 0 : i)");
        QVERIFY(std::ranges::equal(importBuffer(path, wanted.element).value().bytes(), wanted.bytes()));
        VERIFY_OK(exportBuffer(bufferOf(typeNamed("int64"), "fill(400000, i == 300000 ? 2^31 : -i)"), path));
        VERIFY_CONTAINS(contentsOf(importBuffer(path, typeNamed("int"))),
                        "Element [300000]: 2147483648 is out of range");
    }

    void keepsTheShapeInEitherOrder()
    {
        QCOMPARE(read(npyFile("'|u1'", "(2, 3)", "00 01 02 03 04 05"), "uchar"), "2x3: 0, 1, 2, 3, 4, 5");
        QCOMPARE(read(npyFile("'|u1'", "(2, 3)", "00 03 01 04 02 05", "True"), "uchar"),
                 "2x3: 0, 1, 2, 3, 4, 5");
        QCOMPARE(read(npyFile("'|u1'", "(2, 2, 2)", "00 04 02 06 01 05 03 07", "True"), "uchar2"),
                 "2x2: {x=0, y=1}, {x=2, y=3}, {x=4, y=5}, {x=6, y=7}");
    }

    void matchesFieldsByName()
    {
        QCOMPARE(
            read(npyFile("[('y', '|u1'), ('', '|V1'), ('id', '|u1'), ('x', '>i2')]", "(1,)", "02 ff 09 0001"),
                 "int2"),
            "{x=1, y=2}");
        QCOMPARE(read(npyFile("[('p', [('q', '|u1', (2,))]), ('r', '|i1')]", "(1,)", "01 02 ff"), "int3"),
                 "{x=1, y=2, z=-1}");
        VERIFY_CONTAINS(read(npyFile("[('y', '|u1'), ('q', '|u1')]", "(1,)", "0102"), "int2"),
                        "none called 'x'");
    }

    void namesWhatIsWrong()
    {
        VERIFY_CONTAINS(read(npyFile("'<i2'", "(2, 2)", "0000 0000 0001 0000"), "uchar"),
                        "Element [1][0]: 256 is out of range");
        VERIFY_CONTAINS(read(npyFile("'<f4'", "(1,)", "0000c07f"), "int"), "not a whole number");
        VERIFY_CONTAINS(read(npyFile("'<f4'", "(2,)", "00000000"), "float"), "cut short");
        VERIFY_CONTAINS(read(npyFile("'<f4'", "(4611686018427387904, 4)", ""), "float"), "cut short");
        VERIFY_CONTAINS(read(npyFile("'|O'", "(1,)", "00"), "float"), "type '|O'");
        VERIFY_CONTAINS(read(npyFile("[('a', '|u1', (99999999999,))]", "(1,)", "00"), "float"),
                        "more than 65,536 numbers");
        VERIFY_CONTAINS(read("1,2,3", "float"), "not a .npy file");
        QCOMPARE(
            importBuffer(m_folder.write("b.npy", npyFile("'|u1'", "(3,)", "010203")), typeNamed("int"), {}, 8)
                .error()
                .code,
            ErrorCode::OutOfMemory);
    }

    void takesNoBitsForNumbers()
    {
        QCOMPARE(read(npyFile("'<f4'", "(1,)", "0000c03f"), "float8_e4m3"), "1.5");
        VERIFY_CONTAINS(read(npyFile("'|u1'", "(1,)", "3c"), "float8_e4m3"),
                        "numbers or the bits of __nv_fp8_e4m3");
        VERIFY_CONTAINS(read(npyFile("'<V1'", "(1,)", "3c"), "float8_e5m2"),
                        "numbers or the bits of __nv_fp8_e5m2");
        VERIFY_CONTAINS(read(npyFile("[('__x', '|u1')]", "(1,)", "3c"), "float8_e4m3"), "holds the bits");
        VERIFY_CONTAINS(read(npyFile("'<V2'", "(1,)", "803f"), "half"), "have no type");
    }

    void survivesDamagedHeaders()
    {
        const std::string whole =
            npyFile("[('p', [('q', '|u1', (2,))]), ('r', '|i1')]", "(1, 1)", "01 02 ff", "True");
        constexpr std::string_view letters = "[](){}',: 09V\xff";
        std::mt19937 random(1);
        for (int round = 0; round < 300; ++round) {
            std::string bytes = whole;
            bytes[random() % (bytes.size() - 3)] = letters[random() % letters.size()];
            const auto buffer = importBuffer(m_folder.write("d.npy", bytes), typeNamed("int"));
            QVERIFY(buffer ? buffer->count() <= 3 : buffer.error().code == ErrorCode::BadFile);
        }
    }

    void writesWhatNumPyReads()
    {
        VERIFY_OK(exportBuffer(bufferOf(typeNamed("uchar2"), "iota(2, 3)"), m_folder.path("w.npy")));
        const std::string bytes = m_folder.read("w.npy");
        VERIFY_CONTAINS(bytes,
                        "{'descr': [('x', '|u1'), ('y', '|u1')], 'fortran_order': False, 'shape': (2, 3), }");
        QCOMPARE(bytes.size(), 128U + 12);
        QCOMPARE(bytes[127], '\n');
    }
};

WARPGLASS_SUITE(NpyTest)
#include "NpyTest.moc"
