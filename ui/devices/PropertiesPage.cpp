#include "ui/devices/PropertiesPage.h"

#include "core/base/Containers.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/platform/FileWriter.h"
#include "core/report/DeviceJson.h"
#include "ui/backend/Backend.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTreeView>

namespace warpglass::ui {
namespace {

constexpr int explanationRole = Qt::UserRole;

QList<QStandardItem *> itemsFor(const DeviceRow &row)
{
    QList<QStandardItem *> items{new QStandardItem((row.differs ? "≠ " : "") + qtText(row.label))};
    for (const std::string &cell : row.cells) {
        items.append(new QStandardItem(qtText(cell)));
        if (row.differs) {
            items.back()->setFont(boldFont());
        }
    }
    for (QStandardItem *item : items) {
        item->setData(qtText(row.explanation), explanationRole);
        item->setToolTip(plainToolTip(qtText(row.explanation)));
    }
    return items;
}

} // namespace

PropertiesPage::PropertiesPage(Backend &backend)
    : m_backend(backend)
    , m_tree(named<QTreeView>(tr("Device properties")))
    , m_onlyDifferences(new QCheckBox(tr("Only differences")))
    , m_withProfiles(new QCheckBox(tr("Simulated GPUs")))
    , m_explanation(plainLabel())
{
    m_matches.setSourceModel(&m_properties);
    m_matches.setFilterKeyColumn(-1);
    m_matches.setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_matches.setRecursiveFilteringEnabled(true);
    m_matches.setAutoAcceptChildRows(true);
    m_tree->setModel(&m_matches);
    m_tree->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setAlternatingRowColors(true);
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(14);
    m_explanation->setWordWrap(true);

    flushColumn(this, {createHeader(), {m_tree, 1}, m_explanation});

    connect(
        m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this,
        [this](const QModelIndex &index) { m_explanation->setText(index.data(explanationRole).toString()); });
    connect(m_onlyDifferences, &QCheckBox::toggled, this, &PropertiesPage::refresh);
    connect(m_withProfiles, &QCheckBox::toggled, this, &PropertiesPage::refresh);
    connect(&backend, &Backend::devicesChanged, this, &PropertiesPage::refresh);
    onEvents(this, {QEvent::Show}, [this] { refresh(); });
}

QLayout *PropertiesPage::createHeader()
{
    QLineEdit *search = textField(tr("Search properties"));
    search->addAction(icon(Glyph::Search), QLineEdit::LeadingPosition);
    connect(search, &QLineEdit::textChanged, this, [this](const QString &text) {
        m_matches.setFilterFixedString(text.trimmed());
        m_tree->expandAll();
    });
    m_withProfiles->setToolTip(tr("Add the other GPUs whose limits the simulator can take"));

    auto *exportButton = new QPushButton(tr("Export"));
    auto *menu = new QMenu(exportButton);
    menu->addAction(tr("Copy as Text"), this,
                    [this] { QApplication::clipboard()->setText(qtText(deviceRowsText(rows()))); });
    menu->addAction(tr("Copy as JSON"), this,
                    [this] { QApplication::clipboard()->setText(qtText(devicesJsonText(devices()))); });
    menu->addAction(tr("Save Properties…"), this, [this] {
        askWhereToSave(this, tr("Save Properties"), "devices", {tr("Text (*.txt)"), tr("JSON (*.json)")},
                       [this](const QString &path) { exportTo(path); });
    });
    exportButton->setMenu(menu);

    return boxRow({{search, 1}, m_onlyDifferences, m_withProfiles, exportButton});
}

std::vector<DeviceInfo> PropertiesPage::devices() const
{
    const std::optional<MachineInfo> &machine = m_backend.machine();
    if (!machine) {
        return {};
    }
    return m_withProfiles->isChecked() ? devicesWithProfiles(*machine) : machine->devices;
}

std::vector<DeviceRow> PropertiesPage::rows() const
{
    return filtered(deviceRows(devices(), DeviceDetail::EveryAttribute),
                    [this](const DeviceRow &row) { return row.differs || !m_onlyDifferences->isChecked(); });
}

void PropertiesPage::refresh()
{
    if (!isVisible()) {
        return;
    }
    QStringList titles{tr("Property")};
    for (const DeviceInfo &device : devices()) {
        titles.append(qtText(titleOf(device)).replace("Warpglass simulator as", "Simulated"));
    }
    // Groups are filled before they join the model, which then tells the view of each only once.
    QList<QStandardItem *> groups;
    for (const DeviceRow &row : rows()) {
        if (groups.isEmpty() || groups.back()->text() != qtText(row.group)) {
            groups.append(new QStandardItem(qtText(row.group)));
            groups.back()->setFont(boldFont());
        }
        groups.back()->appendRow(itemsFor(row));
    }
    m_properties.clear();
    m_properties.setHorizontalHeaderLabels(titles);
    for (QStandardItem *group : std::as_const(groups)) {
        m_properties.appendRow(group);
    }
    m_tree->expandAll();
    const int letter = fontMetrics().averageCharWidth();
    m_tree->header()->setDefaultSectionSize(letter * (titles.size() > 4 ? 21 : 36));
    m_tree->setColumnWidth(0, letter * 50);
    m_explanation->setText(tr("Pick a row to see what it means. ≠ marks where devices differ."));
}

void PropertiesPage::exportTo(const QString &path)
{
    const std::string text =
        path.endsWith(".json", Qt::CaseInsensitive) ? devicesJsonText(devices()) : deviceRowsText(rows());
    m_exporting.run([path, text](const Progress &) { return platform::writeFile(path.toStdString(), text); },
                    [this, path](const Result<> &saved) {
                        m_explanation->setText(saved ? tr("Saved %1.").arg(path)
                                                     : qtText(saved.error().message()));
                    });
}

} // namespace warpglass::ui
