#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    std::vector<int> made(n);
    for (int i = 0; i < n; ++i) {
        made[i] = (i * 7919 + n) % 10007;
    }

    std::vector<int> v = made;
    std::sort(v.begin(), v.end());
    int sum = std::reduce(v.begin(), v.end());
    int median = v[n / 2];

    printf("median %d\n", median);
    printf("sum %d\n", sum);
}
