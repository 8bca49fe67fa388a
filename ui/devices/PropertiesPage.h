#pragma once

#include "core/report/DeviceTable.h"
#include "ui/backend/Task.h"

#include <QSortFilterProxyModel>
#include <QStandardItemModel>
#include <QWidget>

class QCheckBox;
class QLabel;
class QTreeView;

namespace warpglass::ui {

class Backend;

/// Every device side by side, with its properties and attributes in groups that can be searched.
class PropertiesPage : public QWidget
{
    Q_OBJECT

public:
    explicit PropertiesPage(Backend &backend);

private:
    QLayout *createHeader();
    std::vector<DeviceInfo> devices() const;
    std::vector<DeviceRow> rows() const;
    void refresh();
    void exportTo(const QString &path);

    Backend &m_backend;
    QStandardItemModel m_properties;
    QSortFilterProxyModel m_matches;
    QTreeView *m_tree;
    QCheckBox *m_onlyDifferences;
    QCheckBox *m_withProfiles;
    QLabel *m_explanation;
    Task m_exporting;
};

} // namespace warpglass::ui
