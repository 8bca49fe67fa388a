// The first argument picks what it does.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct Rows
{
    int count;
    int **rows;
};

__constant__ int offset[2];

__global__ void spin(volatile int *flag)
{
    for (unsigned long long turn = 0; *flag == 0; ++turn) flag[1] = turn; // spins
}

__global__ void add(int *data, int amount)
{
    data[threadIdx.x] += amount;
}

template <int Factor>
__global__ void gather(Rows table, const int *bias, int *out)
{
    out[threadIdx.x] = Factor * table.rows[threadIdx.x % table.count][1] + *bias + offset[1];
}

int *onDevice(const std::vector<int> &values)
{
    int *memory;
    cudaMalloc(&memory, values.size() * sizeof(int));
    cudaMemcpy(memory, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice);
    return memory;
}

void gatherRows()
{
    int *rows[] = {onDevice({1, 2}), onDevice({3, 4})}, *bias = onDevice({0, 0, 100}), *out, result[3];
    const int offsets[] = {0, 1000};
    Rows table{2};
    cudaMalloc(&table.rows, sizeof rows);
    cudaMemcpy(table.rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    cudaMalloc(&out, sizeof result);
    cudaMemcpyToSymbol(offset, offsets, sizeof offsets);
    add<<<1, 2>>>(rows[1], 5);
    gather<10><<<1, 3>>>(table, bias + 2, out); // gathers
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", result[0], result[1], result[2]);
}

int main(int count, char **arguments)
{
    const std::string task = arguments[1];
    int *data = onDevice({0, 0});
    if (task == "echo") {
        int number = 0;
        printf("number? ");
        fflush(stdout);
        scanf("%d", &number);
        printf("%d [%s]\n", 2 * number, arguments[count - 1]);
        fputs("to errors\n", stderr);
        return number;
    }
    if (task == "spin") {
        spin<<<1, 1>>>(data); // launches
    } else if (task == "wait") {
        printf("%d\n", fork());
        fflush(stdout);
        for (;;) sleep(1); // waits
    } else if (task == "many") {
        for (int round = 0; round < atoi(arguments[2]); ++round) {
            add<<<1, 2>>>(data, 1);
        }
    } else if (task == "gather") {
        gatherRows();
    } else if (task == "lacking") {
        cudaIpcMemHandle_t handle;
        cudaIpcGetMemHandle(&handle, data); // lacks
    }
    int result;
    cudaMemcpy(&result, data, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    cudaDeviceReset();
}
