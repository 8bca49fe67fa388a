#include "tests/ui/WindowRig.h"
#include "ui/manual/ManualWindow.h"
#include "ui/widgets/MessageList.h"

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

class ManualAndPresentationTest : public QObject
{
    Q_OBJECT

    static bool isInManual(const QString &place)
    {
        static const QList<Manual::Section> sections = Manual().search({});
        return std::ranges::count(sections, place, &Manual::Section::place) != 0;
    }

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void leadsEveryPanelAndLinkToAHeading()
    {
        WindowRig rig;
        for (const QWidget *widget : rig.window().findChildren<QWidget *>()) {
            QVERIFY2(isInManual(ManualWindow::placeFor(widget)), qPrintable(ManualWindow::placeFor(widget)));
        }
        for (const Manual::Section &page : Manual().contents()) {
            for (const auto &link : QRegularExpression(R"(\]\(([\w-]+\.md)?(#[\w-]+)?\))")
                                        .globalMatch(Manual::markdownOf(page.place))) {
                const QString place =
                    (link.hasCaptured(1) ? link.captured(1) : page.place) + link.captured(2);
                QVERIFY2(isInManual(place), qPrintable(page.place + " links to " + place));
            }
        }
    }

    void goesToTheFindingAtHandAndSearches()
    {
        WindowRig rig;
        rig.startWith("__global__ void k(int *out) { out[-1] = 1; }");
        rig.run();
        rig.find<MessageList>("Problems").setFocus();
        rig.trigger("Help on This");
        const ManualWindow &manual = *rig.window().findChild<ManualWindow *>();
        QCOMPARE(manual.place(), "checks.md#findings");
        rig.type("Search the manual", "gradescope");
        QCOMPARE(manual.place(), "grading.md#gradescope");
        VERIFY_SAYS(rig.find<QTextBrowser>("Manual").toPlainText(), "results.json");
    }

    void leavesThePresentationAsItWas()
    {
        WindowRig rig;
        rig.trigger("Larger Text");
        const QRect geometry = rig.window().geometry();
        const QFont font = QApplication::font();
        rig.trigger("Presentation");
        QVERIFY(rig.window().isFullScreen() && QApplication::font().pointSizeF() > 1.3 * font.pointSizeF());
        rig.trigger("Larger Text");
        rig.press(Qt::Key_Escape);
        QVERIFY(!rig.window().isFullScreen());
        QCOMPARE(rig.window().geometry(), geometry);
        QCOMPARE(QApplication::font(), font);
        QCOMPARE(Settings().zoom(), 1);
    }

    void closesOneThingWithEachEscape()
    {
        WindowRig rig;
        rig.trigger("PTX and SASS");
        rig.trigger("Find…");
        rig.trigger("Go to Source");
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.action("PTX and SASS").isChecked());
        rig.press(Qt::Key_Escape);
        QVERIFY(!rig.action("PTX and SASS").isChecked());
        rig.trigger("Host Code");
        rig.trigger("Go to Source");
        rig.press(Qt::Key_Escape);
        QVERIFY(!rig.action("Host Code").isChecked());
    }
};

WARPGLASS_SUITE(ManualAndPresentationTest)
#include "ManualAndPresentationTest.moc"
