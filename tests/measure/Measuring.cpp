#include "tests/measure/Measuring.h"

#include "core/hardware/GpuProfiles.h"

#include <QTreeView>

namespace warpglass::test {

bool lacksDeviceUnderTest()
{
    return !deviceUnderTest().isSimulator()
           && Terminal().run({"devices", "--json"}).json()["cuda_available"] == false;
}

ProgramRun runOnDevice(const Terminal &terminal, const QStringList &words)
{
    return terminal.run(words + QStringList{"--device", toText(deviceUnderTest()).c_str(), "--json"});
}

QByteArray profileNamed(const QByteArray &name)
{
    QFile file(sourcePath("resources/calibration/h200.toml"));
    return file.open(QFile::ReadOnly) ? file.readAll().replace("NVIDIA H200", name) : QByteArray();
}

QString columnOf(const QTreeView &table, const QString &title)
{
    const QAbstractItemModel &model = *table.model();
    for (int column = 0; column < model.columnCount(); ++column) {
        if (model.headerData(column, Qt::Horizontal) == title) {
            QStringList cells;
            for (int row = 0; row < model.rowCount(); ++row) {
                cells.append(model.index(row, column).data().toString());
            }
            return cells.join('|');
        }
    }
    return "no column " + title;
}

} // namespace warpglass::test
