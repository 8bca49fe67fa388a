#include "ui/tune/TunePanel.h"

#include "ui/tune/ComparePage.h"
#include "ui/tune/HistoryPage.h"
#include "ui/tune/OccupancyPage.h"
#include "ui/tune/SweepPage.h"
#include "ui/tune/TimePage.h"
#include "ui/widgets/Controls.h"

#include <QStackedWidget>
#include <QTabBar>

namespace warpglass::ui {

TunePanel::TunePanel(Workspace &workspace, QWidget *counters)
{
    auto *tabs = named<QTabBar>(tr("Tuning pages"));
    auto *pages = new QStackedWidget;
    const auto addPage = [&](QWidget *page, const QString &title, const QString &toolTip) {
        pages->addWidget(page);
        tabs->setTabToolTip(tabs->addTab(title), toolTip);
    };
    auto *time = new TimePage(workspace);
    auto *history = new HistoryPage(workspace);
    addPage(counters, tr("Counters"), tr("What each line did, on the simulator"));
    addPage(new OccupancyPage(workspace), tr("Occupancy"), tr("How full the launch keeps a multiprocessor"));
    addPage(time, tr("Time"), tr("Where a run's time goes, and the kernel's place on the roofline"));
    addPage(history, tr("History"), tr("Earlier runs, against a baseline"));
    addPage(new SweepPage(workspace), tr("Sweep"), tr("Try several blocks, scalars or macros"));
    addPage(new ComparePage(workspace), tr("Compare"),
            tr("Where a GPU's results differ from the simulator's"));
    tabs->setExpanding(false);
    setFocusProxy(counters);

    flushColumn(this, {tabs, {pages, 1}}, 4);

    connect(tabs, &QTabBar::currentChanged, this, [this, pages](int index) {
        pages->setCurrentIndex(index);
        setFocusProxy(pages->currentWidget());
    });
    connect(time, &TimePage::timed, history, &HistoryPage::add);
}

} // namespace warpglass::ui
