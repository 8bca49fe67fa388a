// Times the import of large files beside a plain read of the same file. docs/performance.md has the method.

#include "core/data/files/DataFiles.h"
#include "core/data/values/Fill.h"

#include <fmt/format.h>

#include <QFile>
#include <QTemporaryDir>

#include <sys/resource.h>

#include <ctime>

using namespace warpglass;

namespace {

/// The least processor time, the system's included, of a few runs. Other work on the computer disturbs that
/// least.
template <class Work>
double secondsOf(Work work)
{
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 3; ++run) {
        const std::clock_t start = std::clock();
        const auto kept = work();
        least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

Buffer filled(const Type &element, std::string_view fill)
{
    return makeBuffer(parseValue(fill).value(), element, {.name = "x"}).value();
}

QByteArray readPlainly(const std::string &path)
{
    QFile file(path.c_str());
    return file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) ? file.readAll() : QByteArray();
}

double peakMegabytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

bool measure(const std::string &path, ScalarKind stored, std::string_view fill, ScalarKind wanted)
{
    if (!exportBuffer(filled(Type::of(stored), fill), path)) {
        return false;
    }
    const double megabytes = static_cast<double>(QFile(path.c_str()).size()) / 1e6;
    const double importing = secondsOf([&] { return importBuffer(path, Type::of(wanted)).value(); });
    const double peak = peakMegabytes();
    const double reading = secondsOf([&] { return readPlainly(path); });
    fmt::print(
        "{} {:20} {:6} as {:5} {:5.0f} MB {:5.0f} MB/s {:6.2f} x a plain read, peak so far {:.0f} MB\n",
        path.substr(path.rfind('.')), fill, nameOf(stored), nameOf(wanted), megabytes, megabytes / importing,
        importing / reading, peak);
    return QFile::remove(path.c_str());
}

} // namespace

int main()
{
    using enum ScalarKind;
    const QTemporaryDir folder;
    const std::string stem = folder.filePath("data").toStdString();
    const bool measured = measure(stem + ".csv", Float, "random(1000000, 10)", Float)
                          && measure(stem + ".csv", Float, "random(10000000)", Float)
                          && measure(stem + ".csv", Int32, "random(1000000, 10)", Int32)
                          && measure(stem + ".csv", UInt8, "random(1000000, 10)", UInt8)
                          && measure(stem + ".npy", Double, "random(125000000)", Float)
                          && measure(stem + ".npy", Int64, "random(125000000)", Int32)
                          && measure(stem + ".npy", Float, "random(250000000)", Float);
    const double filling = secondsOf([] { return filled(Type::of(Float), "random(100000000)"); });
    fmt::print("random(100000000) as float takes {:.2f} s\n", filling);
    return measured ? EXIT_SUCCESS : EXIT_FAILURE;
}
