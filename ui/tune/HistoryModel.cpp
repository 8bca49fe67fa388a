#include "ui/tune/HistoryModel.h"

#include "core/base/Containers.h"
#include "core/hardware/DeviceProperties.h"
#include "ui/widgets/Controls.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace warpglass::ui {
namespace {

using tools::Figures;
using tools::Metric;

/// The metrics come between these and the last two, which are the launch and the device.
enum LeadingColumn { Number, Change, LeadingColumnCount };
constexpr int trailingColumnCount = 2;

constexpr std::array<std::pair<const char *, std::optional<double> Figures::*>, 7> figureKeys{
    {{"single", &Figures::singleMilliseconds},
     {"cold", &Figures::coldMilliseconds},
     {"warm", &Figures::warmMilliseconds},
     {"estimate", &Figures::estimatedMilliseconds},
     {"spread", &Figures::spread},
     {"occupancy", &Figures::occupancy},
     {"registers", &Figures::registers}}};

QJsonObject toJson(const Figures &figures)
{
    QJsonObject json;
    for (const auto &[key, member] : figureKeys) {
        if (figures.*member) {
            json[key] = *(figures.*member);
        }
    }
    if (figures.counts) {
        QJsonObject counts;
        for (const CounterInfo &info : counterInfos()) {
            counts[qtText(info.key)] = static_cast<qint64>((*figures.counts)[info.counter]);
        }
        json["counts"] = counts;
    }
    return json;
}

Figures figuresFrom(const QJsonObject &json)
{
    Figures figures;
    for (const auto &[key, member] : figureKeys) {
        if (json[key].isDouble()) {
            figures.*member = json[key].toDouble();
        }
    }
    if (const QJsonObject counts = json["counts"].toObject(); !counts.isEmpty()) {
        figures.counts.emplace();
        for (const CounterInfo &info : counterInfos()) {
            (*figures.counts)[info.counter] = counts[qtText(info.key)].toInteger();
        }
    }
    return figures;
}

QString launchText(const experiment::RunRecord &run)
{
    if (run.occupancies.empty()) {
        return {};
    }
    const Occupancy &last = run.occupancies.back();
    return QString("%1<<<%2, %3>>>")
        .arg(qtText(last.kernel.name), qtText(toText(last.shape.grid)), qtText(toText(last.shape.block)));
}

} // namespace

void HistoryModel::add(const experiment::RunRecord &run, const experiment::Experiment &experiment)
{
    if (!run.outcome || (run.error && run.error->code == ErrorCode::Stopped)) {
        return;
    }
    Entry entry{.launch = launchText(run),
                .device = qtText(titleOf(*run.device)),
                .change = changeSinceLast(experiment, run.device->id),
                .problem = run.error ? qtText(run.error->message()) : QString(),
                .figures = Figures::of(run)};
    beginResetModel();
    // The window makes a run again to add its counters, which is no new run to the user.
    const bool completesLast = entry.change.isEmpty() && m_lastDevice && !m_entries.empty()
                               && entry.figures.counts && !m_entries.front().figures.counts;
    if (completesLast) {
        m_entries.front().figures = entry.figures;
    } else {
        entry.number = ++m_runCount;
        m_entries.push_front(std::move(entry));
    }
    if (m_entries.size() > mostRuns) {
        m_entries.erase(m_entries.end() - (isBaseline(rowCount() - 1) ? 2 : 1));
    }
    m_lastExperiment = experiment;
    m_lastDevice = run.device->id;
    chooseMetrics();
    endResetModel();
}

QStringList HistoryModel::toTexts() const
{
    QStringList texts;
    for (const Entry &entry : m_entries) {
        const QJsonObject run{{"number", entry.number},          {"launch", entry.launch},
                              {"device", entry.device},          {"change", entry.change},
                              {"problem", entry.problem},        {"baseline", m_baseline == entry.number},
                              {"figures", toJson(entry.figures)}};
        texts.append(QJsonDocument(run).toJson(QJsonDocument::Compact));
    }
    return texts;
}

void HistoryModel::restore(const QStringList &texts)
{
    clear();
    beginResetModel();
    m_runCount = 0;
    m_lastDevice.reset();
    for (const QString &text : texts.mid(0, mostRuns)) {
        const QJsonObject run = QJsonDocument::fromJson(text.toUtf8()).object();
        m_entries.push_back({run["number"].toInt(), run["launch"].toString(), run["device"].toString(),
                             run["change"].toString(), run["problem"].toString(),
                             figuresFrom(run["figures"].toObject())});
        m_runCount = std::max(m_runCount, m_entries.back().number);
        m_baseline = run["baseline"].toBool() ? m_entries.back().number : m_baseline;
    }
    chooseMetrics();
    endResetModel();
}

void HistoryModel::chooseMetrics()
{
    m_metrics = filtered(metricsIn(mapped(m_entries, &Entry::figures)), &Metric::isMain);
}

void HistoryModel::clear()
{
    beginResetModel();
    m_entries.clear();
    m_metrics.clear();
    m_baseline.reset();
    endResetModel();
}

void HistoryModel::toggleBaseline(int row)
{
    m_baseline = isBaseline(row) ? std::nullopt : std::optional(m_entries.at(row).number);
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

bool HistoryModel::isBaseline(int row) const
{
    return m_baseline == m_entries.at(row).number;
}

int HistoryModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

int HistoryModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0
                            : LeadingColumnCount + static_cast<int>(m_metrics.size()) + trailingColumnCount;
}

QVariant HistoryModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Entry &entry = m_entries[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return textAt(entry, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(tr("%1 on %2. %3").arg(entry.launch, entry.device, entry.problem));
    case Qt::DecorationRole:
        return index.column() == Number ? icon(entry.problem.isEmpty() ? Tone::Success : Tone::Error)
                                        : QVariant();
    case Qt::FontRole:
        return isBaseline(index.row()) ? boldFont() : QVariant();
    default:
        return {};
    }
}

QVariant HistoryModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    if (const Metric *metric = metricAt(section)) {
        return qtText(metric->label);
    }
    if (section < LeadingColumnCount) {
        return section == Number ? tr("Run") : tr("Changed");
    }
    return section == columnCount() - 1 ? tr("Device") : tr("Launch");
}

QString HistoryModel::changeSinceLast(const experiment::Experiment &experiment, const DeviceId &device) const
{
    if (m_entries.empty() || !m_lastDevice) {
        return {};
    }
    const experiment::Experiment &last = m_lastExperiment;
    experiment::Experiment rest = experiment;
    rest.source = last.source;
    rest.options = last.options;
    rest.unsavedHeaders = last.unsavedHeaders;
    QStringList changes;
    for (const auto &[differs, word] :
         {std::pair(experiment.source.text != last.source.text
                        || experiment.unsavedHeaders != last.unsavedHeaders,
                    tr("source")),
          std::pair(experiment.options != last.options, tr("options")), std::pair(rest != last, tr("launch")),
          std::pair(device != m_lastDevice, tr("device"))}) {
        if (differs) {
            changes.append(word);
        }
    }
    return changes.join(", ");
}

QString HistoryModel::textAt(const Entry &entry, int column) const
{
    if (const Metric *metric = metricAt(column)) {
        const auto baseline = std::ranges::find(m_entries, m_baseline.value_or(0), &Entry::number);
        const bool isCompared =
            baseline != m_entries.end() && &*baseline != &entry && metric->key != "spread";
        const QString text = qtText(metric->text(entry.figures));
        const QString change =
            isCompared ? qtText(metric->changeText(entry.figures, baseline->figures)) : QString();
        return change.isEmpty() ? text : QString("%1 (%2)").arg(text, change);
    }
    if (column == Number) {
        return m_baseline == entry.number ? tr("%1, baseline").arg(entry.number)
                                          : QString::number(entry.number);
    }
    if (column == Change) {
        return entry.change;
    }
    return column == columnCount() - 1 ? entry.device : entry.launch;
}

const Metric *HistoryModel::metricAt(int column) const
{
    const int place = column - LeadingColumnCount;
    return place >= 0 && place < std::ssize(m_metrics) ? m_metrics[place] : nullptr;
}

} // namespace warpglass::ui
