#include "core/data/files/DataFiles.h"
#include "core/data/values/Fill.h"
#include "tests/experiment/Workbench.h"

#include <fmt/format.h>

#include <QStringConverter>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <random>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

class TableTest : public QObject
{
    Q_OBJECT

    std::string read(std::string_view text, std::string_view type = "float",
                     const std::string &name = "t.csv")
    {
        return contentsOf(importBuffer(m_folder.write(name, text), typeNamed(type)));
    }

    /// `options` are those of table(), as a value's text has them.
    std::string readWith(std::string_view options, std::string_view text, std::string_view type = "float")
    {
        const std::string value = fmt::format("table(@{}, {})", m_folder.write("t.csv", text), options);
        return contentsOf(parseValue(value).and_then(
            [type](const Value &file) { return makeBuffer(file, typeNamed(type), {.name = "x"}); }));
    }

    std::string readingOf(std::string_view text, std::string_view type = "float")
    {
        TablePreview preview;
        const auto buffer = importBuffer(m_folder.write("t.csv", text), typeNamed(type), {}, maxBufferBytes,
                                         {.preview = &preview});
        return buffer ? preview.reading.text() : buffer.error().message();
    }

    Folder m_folder;

private slots:
    void readsTablesAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char *name, const QByteArray &text) { QTest::newRow(name) << text; };
        add("clean", "1.5,-2\n3,400\n");
        add("header", "a,b\n1.5,-2\n3,400");
        add("titles", "Run 3, as measured\nExported: 2026-01-05\n\na,b\n1.5,-2\n3,400\n");
        add("title alone", "2024 results\n1.5,-2\n3,400\n");
        add("padded title", "Results,\n,\n1.5,-2\n3,400\n,\n");
        add("comments", "# made by hand; 2 rows\n1.5,-2 # first\n  # more\n3,400\n");
        add("semicolons", "a, in m;b\n1,5;-2\n3,000;400\n");
        add("semicolons with points", "1.5;-2\n3;400\n");
        add("declared", "sep=;\n1,5;-2\n3;400\n");
        add("tabs", "first one\tsecond\n1,5\t-2\n3\t400\n");
        add("spaces", "Run 3 of the test\n  a    b\n  1.5  -2\n  3    4.0e+02\n");
        add("spaces with decimal commas", "1,5 -2,0\n3,0 400,0\n");
        add("spaces and tabs", "1.5 \t -2\n3  400\n");
        add("quotes", "\"a\nlong, name\",\"b\"\"\"\n\"1,5\", \"-2\"\n\"3\",\"400\"\n");
        add("stray spaces", " 1.5 ,\t-2 \n3\xc2\xa0,\t400\n");
        add("signs", "+1.5,−2\n+3,+400\n");
        add("empty rows", "\n\n1.5,-2\n\n \n3,400\n\n");
        add("trailing commas", "1.5,-2,\n3,400,\n");
        add("margin", ",a,b\n,1.5,-2\n,3,400\n");
        add("row numbers", ",a,b\n0,1.5,-2\n1,3,400\n");
        add("pandas", ",0,1\n0,1.5,-2.0\n1,3.0,400.0\n");
        add("pandas, filtered", ",0,1\n7,1.5,-2.0\n2,3.0,400.0\n");
        add("pandas, named rows", ",a,b\nNew York,1.5,-2.0\nOslo,3.0,400.0\n");
        add("pandas, times", ",a,b\n2020-01-01 10:00:00,1.5,-2.0\n2020-01-01 11:00:00,3.0,400.0\n");
        add("pandas, saved twice", "Unnamed: 0,a,b\n0,1.5,-2.0\n1,3.0,400.0\n");
        add("R's write.table", "\"a\" \"b\"\n\"1\" 1.5 -2\n\"2\" 3 400\n");
        add("R's write.table, named rows", "\"a\" \"b\"\n\"Mazda RX4\" 1.5 -2\n\"Fiat\" 3 400\n");
        add("R's write.csv2", "\"\";\"a\";\"b\"\n\"1\";1,5;-2\n\"2\";3;400\n");
        add("units", "a,b\nm/s,[counts]\n1.5,-2\n3,400\n");
        add("en dash", "1.5,–2\n3,400\n");
        add("margin below", "a,b\n1.5,-2\n3,400\n,\n,\n");
        add("framed comment", "######\n# Run 3\n######\n1.5,-2\n#####\n#1,2\n#old\n3,400\n");
        add("CRLF", "a,b\r\n1.5,-2\r\n\r\n3,400\r\n");
        add("CR", "1.5,-2\r3,400\r");
        add("UTF-8 mark", "\xef\xbb\xbf"
                          "1.5,-2\n3,400\n");
        add("Latin-1", "\xb5m,\xb0\n1.5,-2\n3,400\n");
        for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            add(QStringConverter::nameForEncoding(encoding),
                QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(u"1.5\t-2\r\n3\t400\r\n"));
        }
    }

    void readsTablesAsPeopleSaveThem()
    {
        QFETCH(const QByteArray, text);
        for (const char *name : {"t.csv", "T.TSV", "t.txt"}) {
            QCOMPARE(read(text.toStdString(), "float", name), "2x2: 1.5, -2, 3, 400");
        }
    }

    void readsOneColumnOrRow()
    {
        QCOMPARE(read("Run 3, as measured\nvalue\n1\n2\n"), "1, 2");
        QCOMPARE(read("value,\n1.5,\n2,\n"), "1.5, 2");
        QCOMPARE(read("1.000\n2.000\n", "int"), "1, 2");
        QCOMPARE(read("1, 2, 3"), "1, 2, 3");
        QCOMPARE(read("1,2\n3,4\n"), "2x2: 1, 2, 3, 4");
        QCOMPARE(read("1,5\n2,25\n", "float", "t.tsv"), "1.5, 2.25");
        QCOMPARE(read("\"1,5\"\n\"2,250\"\n"), "1.5, 2.25");
        QCOMPARE(read("nan\n-inf\n0.1"), "nan, -inf, 0.1");
        QCOMPARE(read("TRUE\nfalse\n", "bool"), "true, false");
        QCOMPARE(read("1.000000e+00\n9007199254740993\n", "long long"), "1, 9007199254740993");
    }

    void matchesColumnsToFields()
    {
        for (const char *text :
             {"1,2\n3,4\n", "1\n2\n3\n4\n", "Y,X\n2,1\n4,3\n", "# y,x\n2,1\n4,3\n",
              "name,y,x\nann,2,1\nbo,4,3\n", "u,v\n1,2\n3,4\n", "x,y,note\n1,2,\"a; b\"\n3,4,c\n"}) {
            QCOMPARE(read(text, "int2"), "{x=1, y=2}, {x=3, y=4}");
        }
        VERIFY_CONTAINS(read("y,z\n1,2\n", "int2"), "There is a column 'y', but none called 'x'");
        VERIFY_CONTAINS(read("1,2,3\n4,5,6\n", "int2"), "rows of 3 cannot fill whole elements of int2");
    }

    void refusesWhatIsWrongOrAmbiguous()
    {
        VERIFY_CONTAINS(read("1,2\n3\n"), "Row 2, column 2: The row has 1 cell, but row 1 has 2");
        VERIFY_CONTAINS(read("1,2,3\n4,,6\n"), "Row 2, column 2: The cell is empty");
        VERIFY_CONTAINS(read("1\t2\t3\n4\t\t6\n"), "Row 2, column 2: The cell is empty");
        VERIFY_CONTAINS(read(",2\n3,4\n"), "Row 2, column 1");
        VERIFY_CONTAINS(read("# c\n\n1,2\n3,x\n"), "Row 4, column 2: 'x' is not a number");
        VERIFY_CONTAINS(read("1,300\n", "uchar"), "Row 1, column 2: '300' is out of range");
        VERIFY_CONTAINS(read("1\n2.5\n", "int"), "Row 2, column 1: '2.5' is not a whole number");
        VERIFY_CONTAINS(read("1e39\n"), "out of range for float");
        VERIFY_CONTAINS(read("\"1,234\"\n\"5\"\n"), "Row 1, column 1: '1,234' is ambiguous");
        VERIFY_CONTAINS(read("1,000;2\n", "int"), "ambiguous");
        VERIFY_CONTAINS(read("1;2.000\n"), "Row 1, column 2: '2.000' is ambiguous");
        VERIFY_CONTAINS(read("1\n2.000\n", "int"), "ambiguous");
        VERIFY_CONTAINS(read("a,b\n1,\n2,\n"), "Row 2, column 2");
        VERIFY_CONTAINS(read("1.234;2,5\n"), "has a comma, but '1.234' in row 1 has a point");
        VERIFY_CONTAINS(read("1.234,5;2\n"), "no thousands separator");
        VERIFY_CONTAINS(read("1;2 000\n"), "Row 1, column 2");
        VERIFY_CONTAINS(read("mass\n1,5\n2,5\n"), "ambiguous");
        VERIFY_CONTAINS(read("1,5\n2,05\n"), "Row 2, column 2: The comma before this cell is ambiguous");
        VERIFY_CONTAINS(read("1,2\n\"3,4\n"), "Row 2: A quote is never closed");
        VERIFY_CONTAINS(read("a,b\n"), "is not a value");
        VERIFY_CONTAINS(read(""), "holds no values");
        VERIFY_CONTAINS(read(std::string("1\0"
                                         "2\0",
                                         4)),
                        "not a text file");
        VERIFY_CONTAINS(read("1", "float", "t.xlsx"), "Use .bin, .npy");
        VERIFY_CONTAINS(read("12345", "float", "t.bin"), "5 bytes are not a whole number of elements");
    }

    void takesNoFaultyRowForATitleOrAComment()
    {
        for (const char *first : {"1.2.3,4", "l,4", "NA,4", "#N/A,4", "$3,4", "3kg,4", "３,4"}) {
            VERIFY_CONTAINS(read(fmt::format("{}\n5,6\n", first)), "Row 1, column 1");
        }
        VERIFY_CONTAINS(read("1\n#DIV/0!\n2\n"), "Row 2, column 1");
    }

    void losesNoRowOfMissingValues()
    {
        VERIFY_CONTAINS(read("a,b\n1,2\n,\n3,4\n"), "Row 3, column 1: The row's cells are empty");
        VERIFY_CONTAINS(read("a,b\n,\n3,4\n"), "Row 2, column 1");
        VERIFY_CONTAINS(read(",\n3,4\n"), "Row 1, column 1");
        VERIFY_CONTAINS(read("1\t2\n\t\n3\t4\n"), "Row 2, column 1");
        VERIFY_CONTAINS(read(",0,1\n0,,\n1,3,4\n"), "Row 2, column 2: The cell is empty");
        VERIFY_CONTAINS(read("a\n\"\"\n2\n"), "Row 2, column 1");
        VERIFY_CONTAINS(read("a\n1\n\"\"\n2\n"), "Row 3, column 1");
        VERIFY_CONTAINS(read("a\n1\n\"\"\n"), "Row 3, column 1");
        VERIFY_CONTAINS(read("1\r\n\r\n2\r\n"), "Row 2, column 1: The blank line is ambiguous");
        VERIFY_CONTAINS(read("\"x\"\n\n2\n"), "Row 2, column 1: The blank line is ambiguous");
        QCOMPARE(read("First run\r\n\r\n1\r\n2\r\n"), "1, 2");
        QCOMPARE(readWith("separator=space", "1\r\n\r\n2\r\n"), "1, 2");
        QCOMPARE(read("1\n\n2\n"), "1, 2");
        QCOMPARE(read("\r\n1\r\n\r\n# more\r\n2\r\n\r\n"), "1, 2");
    }

    void takesNoSpreadsheetErrorForAComment()
    {
        for (const char *error :
             {"#BEZUG!", "#SPILL!", "########", "#¿NOMBRE?", "#ДЕЛ/0!", "#N/D", "#HIÁNYZIK"}) {
            VERIFY_CONTAINS(read(fmt::format("{}\n1\n", error)), "Row 1, column 1");
            VERIFY_CONTAINS(read(fmt::format("a\n{}\n1\n", error)), "Row 2, column 1");
            VERIFY_CONTAINS(read(fmt::format("1\n{}\n", error)), "Row 2, column 1");
            VERIFY_CONTAINS(read(fmt::format("1;2\n{};4\n", error)), "Row 2, column 1");
            VERIFY_CONTAINS(read(fmt::format("1\t2\n{0}\t{0}\n", error)), "Row 2, column 1");
            VERIFY_CONTAINS(read(fmt::format("1 {0}\n3 {0}\n", error)), "Row 1, column 2");
        }
    }

    void takesNoFirstValueForATitle()
    {
        QCOMPARE(read("–1.5\n2\n"), "-1.5, 2");
        QCOMPARE(read("-nan(ind)\n2\n"), "nan, 2");
        for (const char *first :
             {"<NA>", "<0.1", "≥5", "~3", "-", "∞", "n.a.", "NaT", "Err:502", "WAHR", "12Volt", "ca. 5",
              "EUR 1.50", "R$ 5", "np.float64(1.5)", "(null)", "O.5"}) {
            VERIFY_CONTAINS(read(fmt::format("{}\n2\n", first)), "Row 1, column 1");
            VERIFY_CONTAINS(read(fmt::format("mass\n{}\n2\n", first)), "Row 2, column 1");
            VERIFY_CONTAINS(read(fmt::format("{0};{0}\n2;3\n", first)), "Row 1, column 1");
        }
        VERIFY_CONTAINS(read("mass\nbroken\n2\n"), "Row 2, column 1");
        for (const char *name :
             {"x1", "V1", "CO2", "PM2.5", "Sensor 1", "Spannung (V)", "Größe", "質量", "t [s]", "mass\nkg"}) {
            QCOMPARE(read(fmt::format("{}\n1\n2\n", name)), "1, 2");
        }
    }

    void takesNoLabelsForValues()
    {
        VERIFY_CONTAINS(read("0,1\n1.5,2.0\n"), "table(@FILE, header=1) if row 1 is a header");
        VERIFY_CONTAINS(read("0\n1.5\n2.0\n"), "Row 1, column 1: The row is ambiguous");
        QCOMPARE(readWith("header=yes", "0,1\n1.5,2.0\n"), "1.5, 2");
        QCOMPARE(readWith("header=no", "0,1\n1.5,2.0\n"), "2x2: 0, 1, 1.5, 2");
        QCOMPARE(read("0,1\n2,3\n"), "2x2: 0, 1, 2, 3");
        QCOMPARE(read(",0\n0,1.5\n1,2.5\n"), "1.5, 2.5");
        for (const char *text : {"x\n1 1.5\n2 2.5\n", "\"1\" 1.5\n\"2\" 2.5\n", ",x\n0.1,1.5\n0.2,2.5\n",
                                 ",x\n7,1.5\n4,2.5\n"}) {
            VERIFY_CONTAINS(read(text), "could hold values or label the rows");
            QCOMPARE(readWith("labels=yes", text), "1.5, 2.5");
        }
        QCOMPARE(readWith("labels=no", "x\n1 1.5\n2 2.5\n"), "2x2: 1, 1.5, 2, 2.5");
        VERIFY_CONTAINS(read("a\tb\nann\t1\t2\n"), "labels=yes");
        QCOMPARE(readWith("labels=yes", "y\tx\nann\t1\t2\n", "int2"), "{x=2, y=1}");
    }

    void findsTheFieldsNamesAmongTheHeadings()
    {
        for (const char *head : {"y,x\nm,m", "Run 3\ny,x\n[m],[s]", "y (m),x (m)", "y/m,x/m", "pos_y,pos_x",
                                 "# y x", "# y,x\n# m,m"}) {
            QCOMPARE(read(fmt::format("{}\n2,1\n", head), "int2"), "{x=1, y=2}");
        }
        QCOMPARE(readWith("header=2", "y,x\n1/s,-\n2,1\n", "int2"), "{x=1, y=2}");
        QCOMPARE(read("x,y,note\n1,2,\n3,4,c\n", "int2"), "{x=1, y=2}, {x=3, y=4}");
        QCOMPARE(read("x,y,x,y\n1,2,3,4\n", "int2"), "{x=1, y=2}, {x=3, y=4}");
        VERIFY_CONTAINS(read("y,z\nm,m\n1,2\n", "int2"), "none called 'x'");
        VERIFY_CONTAINS(read("y,x,y,x\n1,2,3,4\n", "int2"), "more than one column");
        VERIFY_CONTAINS(read("y,x\nlost,lost\n1,2\n", "int2"), "Row 2, column 1");
    }

    void cutsNoNumberInTwo()
    {
        for (const char *text :
             {"Spannung (V)\n1,5\n2,25\n", "count\n1,234\n", "count\n1,234,567\n", "count\n1 234\n",
              "Betrag\n\n1.234,5\n", "sum\n1,234.5\n", "Spannung, V\n1,5\n", "a,b\n1,5,2,5\n"}) {
            VERIFY_CONTAINS(read(text), "could separate cells or lie inside a number");
            VERIFY_CONTAINS(read(text, "int"), "Row ");
        }
        QCOMPARE(readWith("decimal=comma", "Spannung (V)\n1,5\n2\n1.234,5\n"), "1.5, 2, 1234.5");
        QCOMPARE(readWith("separator=none, decimal=point", "count\n1,234\n5\n-1,234,567\n", "int"),
                 "1234, 5, -1234567");
        QCOMPARE(readWith("decimal=comma", "1\u00a0234,5;2\n"), "1234.5, 2");
        QCOMPARE(readWith("separator=comma", "count\n1,234\n2,5\n", "int"), "2x2: 1, 234, 2, 5");
        VERIFY_CONTAINS(readWith("separator=none, decimal=point", "1,5\n"),
                        "'1,5' is not a number with a decimal point");
        VERIFY_CONTAINS(readWith("decimal=comma", "0.500;1\n"),
                        "'0.500' is not a number with a decimal comma");
        VERIFY_CONTAINS(read("1,234.5\n", "float", "t.tsv"), "ambiguous");
        QCOMPARE(read("The results\n1;2\n3;4\n"), "2x2: 1, 2, 3, 4");
        QCOMPARE(read("a, b\n1, 2\n"), "1, 2");
        QCOMPARE(read("Results\n1,2,3\n4,5,6\n"), "2x3: 1, 2, 3, 4, 5, 6");
    }

    void saysHowATableWasRead()
    {
        QCOMPARE(readingOf("1\n2\n"), "2 rows of 1 value, with decimal points. There is no header.");
        QCOMPARE(readingOf("Run 3\n# by hand\n;y;note;x\n0;1,5;a;2\n;;;\n", "float2"),
                 "1 row of 2 values, with semicolons between cells and decimal commas. Row 3 is the header. "
                 "By its "
                 "names, the fields come from columns 4, 2. Left out: row 1 (titles or units); column 1 (row "
                 "labels); column 3 (no such field); 1 comment; 1 empty row.");
    }

    void takesOptionsBesideAnyFileName()
    {
        for (const char *name :
             {"a, b (2).csv", "table(x).csv", "say \"a\", header=1.csv ok.csv", "a\"b, c.csv"}) {
            const std::string path = m_folder.write(name, "0\n1\n");
            QCOMPARE(contentsOf(bufferOf(typeNamed("int"), '@' + path)), "0, 1");
        }
        for (const char *name : {"plain.csv", "a, b (2).csv", "a\"b, c.csv"}) {
            const std::string path = m_folder.write(name, "0\n1\n");
            QCOMPARE(contentsOf(bufferOf(typeNamed("int"), fileValueText(path, {.header = 1}))), "1");
        }
        const auto moved = [](std::string_view path) { return fmt::format("old (2)/{}", path); };
        QCOMPARE(withFilePaths("table(@a.csv, header=1)", moved), "table(@\"old (2)/a.csv\", header=1)");
        QCOMPARE(withFilePaths("@a.csv", moved), "@old (2)/a.csv");
        VERIFY_CONTAINS(readWith("separator=colon", "1\n"), "Write one of: comma, semicolon");
        VERIFY_CONTAINS(readWith("skip=1", "1\n"), "table has no option 'skip'");
        VERIFY_CONTAINS(readWith("header=2", "1\n"), "holds no values");
    }

    void readsBackAnExportThatCountsFromZero()
    {
        const Buffer halves = bufferOf(typeNamed("float"), "[[0, 1], [0.5, 2]]");
        VERIFY_OK(exportBuffer(halves, m_folder.path("o.csv")));
        QCOMPARE(contentsOf(importBuffer(m_folder.path("o.csv"), halves.element)), "2x2: 0, 1, 0.5, 2");
    }

    void writesPlainNumbersWithoutAHeader()
    {
        VERIFY_OK(exportBuffer(bufferOf(typeNamed("float"), "[[0.1, 2], [3, 4]]"), m_folder.path("o.csv")));
        QCOMPARE(m_folder.read("o.csv"), "0.1,2\n3,4\n");
        VERIFY_OK(exportBuffer(bufferOf(typeNamed("int2"), "iota(2)"), m_folder.path("o.tsv")));
        QCOMPARE(m_folder.read("o.tsv"), "x\ty\n0\t1\n2\t3\n");
    }

    void keepsEveryBitThroughEveryFormat()
    {
        std::setlocale(LC_NUMERIC, "de_DE.UTF-8");
        QLocale::setDefault(QLocale::German);
        std::mt19937 random(1);
        for (const char *name : {"float", "double", "half", "bfloat16", "float8_e4m3", "float8_e5m2", "char",
                                 "ulonglong", "longlong", "float3"}) {
            auto builder = BufferBuilder::create(typeNamed(name), 600).value();
            for (std::size_t index = 0; index < 600; ++index) {
                for (const Column &column : columnsOf(typeNamed(name))) {
                    std::byte *number = builder.at(index) + column.offset;
                    do {
                        std::generate_n(number, sizeOf(column.scalar),
                                        [&random] { return static_cast<std::byte>(random()); });
                    } while (std::isnan(loadNumber(column.scalar, number)));
                }
            }
            builder.setShape({200, 3});
            const Buffer original = std::move(builder).finish();
            for (const char *file : {"r.csv", "r.tsv", "r.txt", "r.npy", "r.bin"}) {
                VERIFY_OK(exportBuffer(original, m_folder.path(file)));
                const auto back = importBuffer(m_folder.path(file), original.element);
                VERIFY_OK(back);
                QVERIFY2(std::ranges::equal(back->bytes(), original.bytes()),
                         fmt::format("{} in {}", name, file).c_str());
            }
        }
    }

    void leavesTheOldFileWhenAnExportIsStopped()
    {
        std::stop_source stop;
        stop.request_stop();
        const Buffer large = bufferOf(typeNamed("int"), "iota(400000)");
        for (const char *name : {"s.csv", "s.npy", "s.bin"}) {
            const std::string path = m_folder.write(name, "the old content");
            QCOMPARE(exportBuffer(large, path, {stop.get_token()}).error().code, ErrorCode::Stopped);
            QCOMPARE(m_folder.read(name), "the old content");
            QCOMPARE(importBuffer(path, typeNamed("char"), {stop.get_token()}).error().code,
                     ErrorCode::Stopped);
        }
    }
};

WARPGLASS_SUITE(TableTest)
#include "TableTest.moc"
