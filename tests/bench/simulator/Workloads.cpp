#include "tests/bench/simulator/Workloads.h"

#include "core/platform/Host.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <random>
#include <span>

// The loops get the processor's multiply-add, as the simulator does.
#ifdef __x86_64__
#define WITH_FMA [[gnu::target("fma")]]
#else
#define WITH_FMA
#endif

namespace warpglass::bench {
namespace {

constexpr int blockSize = 256;
constexpr int tileSide = 16;

WITH_FMA void saxpy(int n, const float *x, float *y)
{
    for (int i = 0; i < n; ++i) {
        y[i] = std::fma(2.0F, x[i], y[i]);
    }
}

WITH_FMA void matmul(int n, const float *a, float *c)
{
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column < n; ++column) {
            float sum = 0;
            for (int k = 0; k < n; ++k) {
                sum = std::fma(a[row * n + k], a[(n + k) * n + column], sum);
            }
            c[row * n + column] = sum;
        }
    }
}

void reduce(int n, const float *x, float *sums)
{
    for (int block = 0; block < n / blockSize; ++block) {
        float sum = 0;
        for (int k = 0; k < blockSize; ++k) {
            sum += x[block * blockSize + k];
        }
        sums[block] = sum;
    }
}

void histogram(int n, const unsigned char *x, unsigned *bins)
{
    for (int i = 0; i < n; ++i) {
        ++bins[x[i]];
    }
}

WITH_FMA void mandelbrot(int n, const float *step, int *out)
{
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column < n; ++column) {
            const float cx = std::fma(static_cast<float>(column), *step, -2.0F);
            const float cy = std::fma(static_cast<float>(row), *step, -1.5F);
            float x = 0;
            float y = 0;
            int i = 0;
            for (; i < 256 && std::fma(x, x, y * y) <= 4; ++i) {
                const float next = std::fma(x, x, std::fma(-y, y, cx));
                y = std::fma(x + x, y, cy);
                x = next;
            }
            out[row * n + column] = i;
        }
    }
}

template <class In, class Out, void (*loop)(int, const In *, Out *)>
void onBytes(int n, const std::byte *input, std::byte *output)
{
    loop(n, reinterpret_cast<const In *>(input), reinterpret_cast<Out *>(output));
}

template <class T>
std::vector<std::byte> bytesOf(const std::vector<T> &values)
{
    const auto bytes = std::as_bytes(std::span(values));
    return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<std::byte> randomBelow(unsigned limit, std::size_t count)
{
    std::mt19937 random;
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(random() % limit); });
    return bytesOf(values);
}

int roundedTo(int unit, double number)
{
    return static_cast<int>(std::lround(number / unit)) * unit;
}

LaunchShape tiled(int side)
{
    const auto tiles = static_cast<std::uint32_t>(side / tileSide);
    return {{tiles, tiles}, {tileSide, tileSide}};
}

} // namespace

std::vector<std::byte> Workload::wantedOutput() const
{
    std::vector<std::byte> output(outputBytes);
    loop(n, input.data(), output.data());
    return output;
}

std::vector<Workload> workloads(double scale)
{
    const int n = roundedTo(blockSize, scale * (1 << 22));
    const int order = roundedTo(tileSide, std::cbrt(scale) * 256);
    const int pixels = roundedTo(tileSide, std::sqrt(scale) * 512);
    const LaunchShape line{{static_cast<std::uint32_t>(n / blockSize)}, {blockSize}};
    const double elements = n;
    const std::vector<std::byte> floats = randomBelow<float>(16, n);
    return {
        {"saxpy", line, n, elements, floats, sizeof(float) * n, onBytes<float, float, saxpy>},
        {"matmul", tiled(order), order, std::pow(order, 3), randomBelow<float>(16, 2 * order * order),
         sizeof(float) * order * order, onBytes<float, float, matmul>},
        {"reduce", line, n, elements, floats, sizeof(float) * n / blockSize, onBytes<float, float, reduce>},
        {"histogram", line, n, elements, randomBelow<unsigned char>(256, n), sizeof(unsigned) * 256,
         onBytes<unsigned char, unsigned, histogram>},
        {"mandelbrot", tiled(pixels), pixels, std::pow(pixels, 2),
         bytesOf(std::vector{3 / static_cast<float>(pixels)}), sizeof(int) * pixels * pixels,
         onBytes<float, int, mandelbrot>}};
}

std::string kernelSource()
{
    const std::string path = platform::environment("WARPGLASS_BENCH_KERNELS");
    std::ifstream file(path.empty() ? KERNELS : path);
    return {std::istreambuf_iterator<char>(file), {}};
}

double millisecondsOf(const std::function<void()> &work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double bestOf(int runs, const std::function<double()> &measure)
{
    double best = measure();
    for (int run = 1; run < runs; ++run) {
        best = std::min(best, measure());
    }
    return best;
}

} // namespace warpglass::bench
