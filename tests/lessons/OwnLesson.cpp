#include "tests/lessons/OwnLesson.h"

namespace warpglass::test {

QByteArray twiceWith(const QByteArray &statement)
{
    return "__global__ void twice(int n, int *data)\n"
           "{\n"
           "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
           "    if (i < n) { "
           + statement + " }\n}\n";
}

QMap<QString, QByteArray> ownLessonFiles()
{
    return {
        {"lesson.md", "# Twice <b>as</b> much\n\nDouble it.\n\n## Hint\nMultiply.\n\n## Hint 2\nBy two.\n"},
        {"starter.cu", twiceWith("data[i] += 2;")},
        {"solution.cu", twiceWith("data[i] *= 2;")},
        {"starter.warp.toml", "[scalars]\nn = 5\n[buffers]\ndata = 'iota(n)'\n"
                              "[[launch]]\ngrid = 'ceil(n / 32)'\nblock = 32\n"},
        {"check.toml",
         "kernel_seconds = 1\n[buffers]\ndata = 'random(n, seed=seed, min=3)'\n[[case]]\nn = 45\n"}};
}

QByteArray squaresAfter(const QByteArray &statement)
{
    return R"(#include <cstdio>
#include <cstdlib>
#include <unistd.h>
__global__ void square(int *data) { data[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main(int, char **argv) {
    )" + statement
           + R"(
    int n = atoi(argv[1]), sum = 0, host[64], *data;
    cudaMalloc(&data, sizeof host);
    square<<<1, n>>>(data);
    cudaMemcpy(host, data, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(data);
    for (int i = 0; i < n; ++i) { sum += host[i]; }
    printf("%d\n", sum);
})";
}

QMap<QString, QByteArray> ownProgramLessonFiles()
{
    return {{"lesson.md", "# Squares\n\nAdd them up.\n"},
            {"starter.cu", squaresAfter("return 0;")},
            {"solution.cu", squaresAfter("")},
            {"check.toml", "version = 2\nprogram = true\narguments = '4'\n[[case]]\narguments = '9'\n"}};
}

} // namespace warpglass::test
