import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from warpglass.api import lesson_named

SAXPY = """
__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
"""

PROGRAM = """
#include <cstdio>
__global__ void twice(int *data) { data[threadIdx.x] *= 2; }
int main(int argc, char **argv)
{
    int host[4] = {1, 2, 3, argc}, *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<1, 4>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d\\n", host[2], host[3]);
    return cudaFree(device);
}
"""


def solution_of(lesson):
    return Path(lesson_named(lesson)["solution"]).read_text()


def wait_until(condition, step=lambda: time.sleep(0.2)):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        step()


@contextmanager
def started(*words, **options):
    process = subprocess.Popen(words, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()
