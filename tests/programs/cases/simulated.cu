// Correct uses of what the GPU tests leave out: managed memory, two devices, and when printf shows.
#include <cstdio>
#include <vector>

__managed__ int total = 5;

struct Node
{
    Node *next;
    int value;
};

__global__ void walk(const Node *node)
{
    for (; node != nullptr; node = node->next) {
        total += node->value;
    }
}

__global__ void increment(int *data)
{
    ++data[threadIdx.x];
}

__global__ void say()
{
    printf("device\n");
}

__global__ void announce(int *data, volatile int *flag)
{
    *data = 7;
    __threadfence_system();
    *flag = 1;
}

int main()
{
    std::vector<Node *> nodes(300);
    for (int i = 0; i < 300; ++i) {
        cudaMallocManaged(&nodes[i], sizeof(Node));
        *nodes[i] = {i > 0 ? nodes[i - 1] : nullptr, i};
    }
    walk<<<1, 1>>>(nodes.back());
    printf("reads beside a kernel that reads %d\n", nodes[7]->value);
    cudaDeviceSynchronize();
    printf("list %d\n", total);
    for (Node *node : nodes) {
        cudaFree(node);
    }

    int *shared;
    cudaMallocHost(&shared, 2 * sizeof(int));
    shared[1] = 0;
    announce<<<1, 1>>>(shared, shared + 1);
    while (*static_cast<volatile int *>(shared + 1) == 0) {
    }
    printf("polled %d\n", shared[0]);

    int count, *first, *second, result[4];
    cudaGetDeviceCount(&count);
    cudaMalloc(&first, sizeof result);
    cudaMemset(first, 0, sizeof result);
    increment<<<1, 4>>>(first);
    cudaSetDevice(1);
    cudaMalloc(&second, sizeof result);
    cudaMemcpyPeer(second, 1, first, 0, sizeof result);
    increment<<<1, 4>>>(second);
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    cudaDeviceEnablePeerAccess(1, 0);
    increment<<<1, 4>>>(second);
    cudaMemcpy(result, second, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d devices %d, list %d\n", count, result[3], total);
    say<<<1, 1>>>();
    puts("before the wait");
    cudaDeviceSynchronize();
    cudaFree(first);
    cudaFree(second);
    cudaFreeHost(shared);
}
