// What the cases share that try many seeded inputs, and print a digest of each answer.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

#define SHOW(...) (printf("%d %s\n", int(__VA_ARGS__), #__VA_ARGS__), cudaGetLastError())

inline unsigned randomBits()
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 32;
}

inline int below(int end)
{
    return randomBits() % end;
}

/// Device memory with random bytes, of which only the bits in `mask` can be set.
template <class T = unsigned char>
T *randomOnDevice(size_t bytes, unsigned mask = ~0U)
{
    std::vector<unsigned> words(bytes / 4 + 1);
    for (unsigned &word : words) {
        word = randomBits() & mask;
    }
    T *device;
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, words.data(), bytes, cudaMemcpyHostToDevice);
    return device;
}

inline unsigned digestOf(const void *device, size_t bytes)
{
    std::vector<unsigned char> host(bytes);
    if (cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) {
        return 0;
    }
    unsigned digest = 2166136261U;
    for (const unsigned char byte : host) {
        digest = (digest ^ byte) * 16777619U;
    }
    return digest;
}
