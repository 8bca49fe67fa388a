#include <cstdio>
#include <cstdlib>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <vector>

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    std::vector<int> made(n);
    for (int i = 0; i < n; ++i) {
        made[i] = (i * 7919 + n) % 10007;
    }

    thrust::device_vector<int> v = made;
    thrust::sort(v.begin(), v.end());
    int sum = thrust::reduce(v.begin(), v.end());
    int median = v[n / 2];

    printf("median %d\n", median);
    printf("sum %d\n", sum);
}
