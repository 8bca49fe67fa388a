#include "ui/devices/DeviceDiagram.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

#include <cmath>

namespace warpglass::ui {
namespace {

using Kind = DiagramPart::Kind;

constexpr double gap = 8;

QString tr(const char *text)
{
    return QCoreApplication::translate("DeviceDiagram", text);
}

/// Cuts a strip off the area, with a gap after it.
QRectF takeTop(QRectF &area, double height)
{
    const QRectF strip(area.topLeft(), QSizeF(area.width(), height));
    area.setTop(strip.bottom() + gap);
    return strip;
}

QRectF takeBottom(QRectF &area, double height)
{
    const QRectF strip(area.left(), area.bottom() - height, area.width(), height);
    area.setBottom(strip.top() - gap);
    return strip;
}

QString rate(std::optional<double> perSecond, const char *unit, const QString &pattern = "%1")
{
    return perSecond ? pattern.arg(qtText(rateText(*perSecond, unit))) : QString();
}

QString joined(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join("  ·  ");
}

QString size(std::optional<std::uint64_t> bytes)
{
    return bytes ? qtText(bytesText(*bytes)) : QString();
}

DiagramPart linkPart(const DeviceInfo &gpu, const QRectF &box)
{
    const QString name =
        gpu.hostLink ? tr("PCIe %1.0 ×%2").arg(gpu.hostLink->generation).arg(gpu.hostLink->lanes) : QString();
    return {Kind::Link, box, tr("Link"),
            joined({name, rate(peaksOf(gpu).linkBytesPerSecond, "B/s", tr("%1 each way"))}),
            tr("Every copy to or from the GPU crosses this link, which is far slower than the GPU's own "
               "memory, so leave data there between kernels.")};
}

void addBoard(DeviceDiagram &diagram, const DeviceInfo &gpu, QRectF area, double line)
{
    const Peaks peaks = peaksOf(gpu);
    const QRectF host = takeBottom(area, 1.7 * line);
    const QRectF link = takeBottom(area, 2.2 * line).adjusted(0, -gap, 0, gap);
    diagram.parts.append({Kind::Frame, area, qtText(gpu.name),
                          tr("compute capability %1").arg(qtText(toText(gpu.computeCapability))),
                          tr("The GPU runs a kernel by handing the grid's blocks to its multiprocessors, as "
                             "they have room.")});
    area.adjust(gap, 1.6 * line, -gap, -gap);
    const QRectF memory = takeBottom(area, 2.7 * line);
    const QRectF cache = takeBottom(area, 1.7 * line);
    diagram.multiprocessors = diagram.parts.size();
    diagram.parts.append({Kind::Compute, area, tr("%1 multiprocessors").arg(gpu.multiprocessors),
                          joined({rate(peaks.singleOperationsPerSecond, "FLOP/s", "%1 FP32"),
                                  rate(peaks.doubleOperationsPerSecond, "FLOP/s", "%1 FP64")}),
                          tr("A block stays on one multiprocessor from start to end, so a grid of fewer than "
                             "%1 blocks leaves some of them idle.")
                              .arg(gpu.multiprocessors),
                          static_cast<int>(gpu.multiprocessors)});
    diagram.parts.append({Kind::Storage, cache, tr("L2 cache"), joined({size(gpu.l2Bytes)}),
                          tr("All multiprocessors reach the memory through this cache, which moves data in "
                             "sectors of 32 bytes.")});
    const QString bus =
        gpu.memoryBusBits ? tr("%1-bit bus").arg(qtText(groupedText(*gpu.memoryBusBits))) : QString();
    diagram.parts.append({Kind::Storage, memory, tr("Global memory"),
                          joined({size(gpu.totalMemory), bus, rate(peaks.memoryBytesPerSecond, "B/s")}),
                          tr("Buffers lie here, hundreds of clock ticks away, and most simple kernels are as "
                             "fast as this memory and no faster.")});
    diagram.parts.append(linkPart(gpu, link));
    diagram.parts.append({Kind::Frame, host, tr("Host"), tr("the CPU and its memory"),
                          tr("The host fills buffers, copies them over, and launches kernels.")});
}

void addMultiprocessor(DeviceDiagram &diagram, const DeviceInfo &gpu, QRectF area, double line)
{
    const DeviceLimits &limits = gpu.limits;
    const std::uint32_t warps = limits.threadsPerMultiprocessor / std::max(gpu.warpSize, 1U);
    diagram.opened = diagram.parts.size();
    diagram.parts.append(
        {Kind::Frame, area, tr("One multiprocessor"),
         gpu.clockHertz ? tr("%1 MHz").arg(qtText(groupedText(*gpu.clockHertz / 1'000'000))) : QString(),
         tr("It holds as many blocks as its warp slots, registers and shared memory have room for, and never "
            "more than %1.")
             .arg(limits.blocksPerMultiprocessor)});
    area.adjust(gap, 1.6 * line, -gap, -gap);
    const QRectF shared = takeBottom(area, 2.7 * line);
    const QRectF registers = takeBottom(area, 2.7 * line);
    const std::optional<std::uint32_t> lanes = peaksOf(gpu).lanesPerMultiprocessor;
    diagram.parts.append({Kind::Compute, lanes ? takeTop(area, area.height() / 2) : area,
                          tr("%1 warp slots").arg(warps),
                          tr("%1 threads").arg(qtText(groupedText(limits.threadsPerMultiprocessor))),
                          tr("Each slot holds a warp of %1 threads, and while one warp waits for memory "
                             "another runs: occupancy is the share of slots in use.")
                              .arg(gpu.warpSize),
                          static_cast<int>(warps)});
    if (lanes) {
        diagram.parts.append({Kind::Compute, area, tr("%1 FP32 lanes").arg(*lanes), tr("“CUDA cores”"),
                              tr("Each lane does one thread's multiply-add in a clock tick, so they serve "
                                 "only a few of the warps at a time."),
                              static_cast<int>(*lanes)});
    }
    diagram.parts.append({Kind::Storage, registers, tr("Registers"),
                          tr("%1 of 32 bits  ·  %2")
                              .arg(qtText(groupedText(limits.registersPerMultiprocessor)),
                                   size(std::uint64_t{4} * limits.registersPerMultiprocessor)),
                          tr("Threads keep their variables here, and all the slots can be filled only if "
                             "each thread needs %1 or fewer.")
                              .arg(limits.registersPerMultiprocessor
                                   / std::max(limits.threadsPerMultiprocessor, 1U) / 8 * 8)});
    diagram.parts.append({Kind::Storage, shared, tr("Shared memory"),
                          tr("%1  ·  32 banks").arg(size(limits.sharedBytesPerMultiprocessor)),
                          tr("A block's threads share data here, many times sooner than through global "
                             "memory, and one block can have up to %1.")
                              .arg(size(limits.sharedBytesPerBlockOptIn))});
}

} // namespace

DeviceDiagram::DeviceDiagram(const DeviceInfo &gpu, const QRectF &area, double lineHeight)
{
    const double boardWidth = 0.57 * area.width();
    addBoard(*this, gpu, QRectF(area.topLeft(), QSizeF(boardWidth, area.height())), lineHeight);
    addMultiprocessor(*this, gpu, area.adjusted(boardWidth + 2 * lineHeight, 0, 0, 0), lineHeight);
}

QList<QRectF> cellsIn(const QRectF &area, int count)
{
    constexpr int mostCells = 4096;
    count = std::clamp(count, 0, mostCells);
    int columns = 1;
    double best = 0;
    for (int candidate = 1; candidate <= count; ++candidate) {
        const int rows = (count + candidate - 1) / candidate;
        // A full last row is worth somewhat smaller cells.
        const double merit =
            std::min(area.width() / candidate, area.height() / rows) * (count % candidate == 0 ? 1.3 : 1);
        if (merit > best) {
            best = merit;
            columns = candidate;
        }
    }
    const QSizeF pitch(area.width() / columns, area.height() / std::max((count + columns - 1) / columns, 1));
    QList<QRectF> cells;
    for (int index = 0; index < count && best > 0; ++index) {
        const auto [row, column] = std::div(index, columns);
        cells.append(QRectF(area.topLeft() + QPointF(column * pitch.width(), row * pitch.height()), pitch)
                         .adjusted(1, 1, -1, -1));
    }
    return cells;
}

} // namespace warpglass::ui
