#include "ui/document/Document.h"
#include "tests/support/Suite.h"
#include "ui/backend/Task.h"

#include <random>

using namespace warpglass;
using namespace warpglass::ui;
using experiment::Experiment;

namespace {

void editAtRandom(Document &document, std::mt19937 &random)
{
    const auto below = [&](std::size_t bound) { return random() % bound; };
    const std::string name(1, static_cast<char>('a' + below(2)));
    const std::string value = std::to_string(below(4));
    const std::string &source = document.experiment().source.text;
    const std::size_t position = below(source.size() + 1);
    switch (below(5)) {
    case 0:
        document.spliceSource({position, source.substr(position, below(3)), name + value});
        break;
    case 1:
        document.type(QString::fromStdString(name),
                      [&](Experiment &edited) { edited.launches[0].arguments[name] = value; });
        break;
    case 2:
        document.change("Fill", [&](Experiment &edited) { edited.edits.erase(name); });
        break;
    default:
        document.change("Cell", [&](Experiment &edited) { edited.edits[name][{below(4)}] = value; });
    }
}

} // namespace

class DocumentTest : public QObject
{
    Q_OBJECT

private slots:
    void undoesAndRedoesToEveryEarlierState()
    {
        std::mt19937 random(7);
        Document document;
        std::map<int, Experiment> states{{0, document.experiment()}};
        for (int step = 0; step < 400; ++step) {
            editAtRandom(document, random);
            states[document.history().index()] = document.experiment();
        }
        QVERIFY(states.size() > 200);
        for (int jump = 0; jump < 100; ++jump) {
            const int index = static_cast<int>(random() % states.size());
            document.history().setIndex(index);
            QVERIFY(document.experiment() == states[index]);
        }
    }

    void ignoresAChangeThatChangesNothing()
    {
        Document document;
        document.change("Nothing", [](Experiment &) {});
        QVERIFY(!document.isModified());
    }

    void dropsAndStopsStaleWork()
    {
        Task task;
        std::vector<int> delivered;
        const auto deliver = [&](int value) { delivered.push_back(value); };
        const auto endless = [](const Progress &progress) {
            while (!progress.stop.stop_requested()) {
                std::this_thread::yield();
            }
            return 1;
        };
        task.run(endless, deliver);
        task.run([](const Progress &) { return 2; }, deliver);
        QThreadPool::globalInstance()->waitForDone();
        QTRY_VERIFY(!task.isBusy());
        QCOMPARE(delivered, std::vector{2});
    }
};

WARPGLASS_SUITE(DocumentTest)
#include "DocumentTest.moc"
