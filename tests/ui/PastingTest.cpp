#include "ui/results/Pasting.h"
#include "core/formula/ElementTypes.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::ui;

class PastingTest : public QObject
{
    Q_OBJECT

    static TableSource source(const char *name, const Type &element, std::size_t count,
                              std::vector<std::size_t> shape = {})
    {
        Buffer buffer = BufferBuilder::create(element, count).value().finish();
        buffer.name = name;
        buffer.shape = std::move(shape);
        return {buffer};
    }

    static std::string pasted(const std::vector<TableSource> &sources, const GridRange &range,
                              const QString &text)
    {
        const auto edits = editsForPaste(BufferTable(sources), range, text, {});
        std::string list = edits ? "" : edits.error().message();
        for (const auto &[name, cells] : edits.value_or(EditsByBuffer())) {
            for (const auto &[cell, value] : cells) {
                list += cellText(name, cell, {}) + '=' + value + ' ';
            }
        }
        return list;
    }

    static GridRange at(qint64 row, qint64 column) { return {{row, column}, {row, column}}; }

    const TableSource m_floats = source("x", Type::of(ScalarKind::Float), 6);
    const TableSource m_pairs = source("p", elementTypeNamed("int2").value(), 2);

private slots:
    void aSingleColumnTakesATableRowByRow()
    {
        QCOMPARE(pasted({m_floats}, at(1, 0), "1\t2\r\n3\t4\r\n"), "x[1]=1 x[2]=2 x[3]=3 x[4]=4 ");
        QCOMPARE(pasted({m_floats}, {}, "1,5\n2\n"), "x[0]=1.5 x[1]=2 ");
        QCOMPARE(pasted({m_floats}, {}, "1, 2"), "x[0]=1 x[1]=2 ");
    }

    void aMatrixTakesItAsItLies()
    {
        const TableSource matrix = source("x", Type::of(ScalarKind::Float), 6, {2, 3});
        QCOMPARE(pasted({matrix}, at(0, 1), "a\tb\n1,5\t2\n3\t4\n"), "x[1]=1.5 x[2]=2 x[4]=3 x[5]=4 ");
        VERIFY_CONTAINS(pasted({matrix}, at(0, 2), "1\t2\n"), "past the edge of x");
    }

    void oneValueFillsTheRange() { QCOMPARE(pasted({m_floats}, {{4, 0}, {5, 0}}, "7\n"), "x[4]=7 x[5]=7 "); }

    void aHeaderPicksTheFields()
    {
        QCOMPARE(pasted({m_pairs}, at(1, 0), "y\tx\n1\t2\n"), "p[1].x=2 p[1].y=1 ");
    }

    void onlyTabsLeadIntoTheNextBuffer()
    {
        QCOMPARE(pasted({m_floats, m_pairs}, {}, "1\t2\n"), "p[0].x=2 x[0]=1 ");
        QCOMPARE(pasted({m_floats, m_pairs}, {}, "1, 2"), "x[0]=1 x[1]=2 ");
        VERIFY_CONTAINS(pasted({m_pairs, m_floats}, {}, "1, 2, 3"), "past the edge of p");
        QCOMPARE(pasted({m_floats, m_pairs}, at(1, 0), "1\t2\n3\t\n"), "p[1].x=2 x[1]=1 x[2]=3 ");
    }

    void whatDoesNotFitIsRefused()
    {
        VERIFY_CONTAINS(pasted({m_floats}, {}, "1,234\n"), "ambiguous");
        VERIFY_CONTAINS(pasted({source("x", Type::of(ScalarKind::Int32), 6)}, {}, "1,234\n"), "ambiguous");
        VERIFY_CONTAINS(pasted({m_floats}, {}, "1\n2\nx\n"), "Row 3, column 1");
        VERIFY_CONTAINS(pasted({m_floats}, {}, "1\n\n2\n"), "Row 2, column 1");
        VERIFY_CONTAINS(pasted({m_floats}, {}, "1\n#BEZUG!\n2\n"), "Row 2, column 1");
        VERIFY_CONTAINS(pasted({m_floats}, at(5, 0), "1\n2\n"), "past the edge of x");
    }
};

WARPGLASS_SUITE(PastingTest)
#include "PastingTest.moc"
