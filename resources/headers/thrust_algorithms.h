// Stands in for the headers of Thrust's algorithms, which NVRTC cannot compile. Called in a kernel, with
// thrust::seq or thrust::device, an algorithm runs in the calling thread. Most are libcu++'s.
#pragma once

#if __has_include(<cuda/std/algorithm>)
#include <cuda/std/algorithm>
#else
#include <cuda/std/__algorithm_>
#endif
#include <cuda/std/numeric>
#include <thrust/distance.h>
#include <thrust/functional.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

namespace thrust {

struct calling_thread
{
};
constexpr calling_thread seq{};
constexpr calling_thread device{};

using ::cuda::std::max;
using ::cuda::std::min;
using ::cuda::std::swap;

#define WARPGLASS_AS_IN_STD(name)                                      \
    template <class... Arguments>                                      \
    __device__ auto name(calling_thread, Arguments... arguments)       \
        -> decltype(::cuda::std::name(arguments...))                   \
    {                                                                  \
        return ::cuda::std::name(arguments...);                        \
    }

WARPGLASS_AS_IN_STD(adjacent_difference)
WARPGLASS_AS_IN_STD(all_of)
WARPGLASS_AS_IN_STD(any_of)
WARPGLASS_AS_IN_STD(binary_search)
WARPGLASS_AS_IN_STD(copy)
WARPGLASS_AS_IN_STD(copy_if)
WARPGLASS_AS_IN_STD(copy_n)
WARPGLASS_AS_IN_STD(count)
WARPGLASS_AS_IN_STD(count_if)
WARPGLASS_AS_IN_STD(equal)
WARPGLASS_AS_IN_STD(equal_range)
WARPGLASS_AS_IN_STD(exclusive_scan)
WARPGLASS_AS_IN_STD(fill)
WARPGLASS_AS_IN_STD(fill_n)
WARPGLASS_AS_IN_STD(find)
WARPGLASS_AS_IN_STD(find_if)
WARPGLASS_AS_IN_STD(find_if_not)
WARPGLASS_AS_IN_STD(for_each_n)
WARPGLASS_AS_IN_STD(generate)
WARPGLASS_AS_IN_STD(generate_n)
WARPGLASS_AS_IN_STD(inclusive_scan)
WARPGLASS_AS_IN_STD(inner_product)
WARPGLASS_AS_IN_STD(is_partitioned)
WARPGLASS_AS_IN_STD(is_sorted)
WARPGLASS_AS_IN_STD(is_sorted_until)
WARPGLASS_AS_IN_STD(lower_bound)
WARPGLASS_AS_IN_STD(max_element)
WARPGLASS_AS_IN_STD(merge)
WARPGLASS_AS_IN_STD(min_element)
WARPGLASS_AS_IN_STD(mismatch)
WARPGLASS_AS_IN_STD(none_of)
WARPGLASS_AS_IN_STD(partition)
WARPGLASS_AS_IN_STD(partition_copy)
WARPGLASS_AS_IN_STD(partition_point)
WARPGLASS_AS_IN_STD(reduce)
WARPGLASS_AS_IN_STD(remove)
WARPGLASS_AS_IN_STD(remove_copy)
WARPGLASS_AS_IN_STD(remove_copy_if)
WARPGLASS_AS_IN_STD(remove_if)
WARPGLASS_AS_IN_STD(replace)
WARPGLASS_AS_IN_STD(replace_copy)
WARPGLASS_AS_IN_STD(replace_copy_if)
WARPGLASS_AS_IN_STD(replace_if)
WARPGLASS_AS_IN_STD(reverse)
WARPGLASS_AS_IN_STD(reverse_copy)
WARPGLASS_AS_IN_STD(set_difference)
WARPGLASS_AS_IN_STD(set_intersection)
WARPGLASS_AS_IN_STD(set_symmetric_difference)
WARPGLASS_AS_IN_STD(set_union)
WARPGLASS_AS_IN_STD(swap_ranges)
WARPGLASS_AS_IN_STD(transform)
WARPGLASS_AS_IN_STD(unique)
WARPGLASS_AS_IN_STD(unique_copy)
WARPGLASS_AS_IN_STD(upper_bound)

#undef WARPGLASS_AS_IN_STD

template <class Iterator>
using element_of = typename ::cuda::std::iterator_traits<Iterator>::value_type;

template <class In, class Out>
__device__ Out exclusive_scan(calling_thread, In first, In last, Out result)
{
    return ::cuda::std::exclusive_scan(first, last, result, element_of<In>());
}

template <class In, class Function>
__device__ In for_each(calling_thread, In first, In last, Function function)
{
    ::cuda::std::for_each(first, last, function);
    return last;
}

template <class Map, class In, class Out>
__device__ Out gather(calling_thread, Map first, Map last, In input, Out result)
{
    for (; first != last; ++first, ++result) {
        *result = input[*first];
    }
    return result;
}

template <class In, class Map, class Out>
__device__ void scatter(calling_thread, In first, In last, Map map, Out result)
{
    for (; first != last; ++first, ++map) {
        result[*map] = *first;
    }
}

// Of equal greatest elements Thrust takes the first, and the standard library the last.
template <class In, class... Less>
__device__ pair<In, In> minmax_element(calling_thread, In first, In last, Less... less)
{
    return {::cuda::std::min_element(first, last, less...), ::cuda::std::max_element(first, last, less...)};
}

template <class Out, class Function>
__device__ void tabulate(calling_thread, Out first, Out last, Function function)
{
    for (decltype(last - first) index = 0; index < last - first; ++index) {
        first[index] = function(index);
    }
}

template <class Out, class T = element_of<Out>>
__device__ void sequence(calling_thread, Out first, Out last, T start = T(0), T step = T(1))
{
    for (decltype(last - first) index = 0; index < last - first; ++index) {
        first[index] = start + step * T(index);
    }
}

template <class In, class Function, class T, class Combine>
__device__ T transform_reduce(calling_thread, In first, In last, Function function, T start, Combine combine)
{
    return ::cuda::std::transform_reduce(first, last, start, combine, function);
}

template <class In, class Out, class Function, class Combine>
__device__ Out transform_inclusive_scan(calling_thread, In first, In last, Out result, Function function,
                                        Combine combine)
{
    return ::cuda::std::transform_inclusive_scan(first, last, result, combine, function);
}

template <class In, class Out, class Function, class T, class Combine>
__device__ Out transform_exclusive_scan(calling_thread, In first, In last, Out result, Function function,
                                        T start, Combine combine)
{
    return ::cuda::std::transform_exclusive_scan(first, last, result, start, combine, function);
}

// libcu++ has no sort. A thread's range is short, and insertion is stable and needs no memory.
template <class Keys, class Values, class Less = less<element_of<Keys>>>
__device__ void stable_sort_by_key(calling_thread, Keys first, Keys last, Values values, Less less = Less())
{
    for (decltype(last - first) next = 1; next < last - first; ++next) {
        const auto place = ::cuda::std::upper_bound(first, first + next, first[next], less) - first;
        ::cuda::std::rotate(first + place, first + next, first + next + 1);
        ::cuda::std::rotate(values + place, values + next, values + next + 1);
    }
}

template <class Keys, class Less = less<element_of<Keys>>>
__device__ void stable_sort(calling_thread, Keys first, Keys last, Less less = Less())
{
    for (Keys next = first; next != last; ++next) {
        ::cuda::std::rotate(::cuda::std::upper_bound(first, next, *next, less), next, next + 1);
    }
}

// Thrust's sequential sorts are stable too, so equal keys end in the same order.
template <class... Arguments>
__device__ void sort(calling_thread policy, Arguments... arguments)
{
    thrust::stable_sort(policy, arguments...);
}

template <class... Arguments>
__device__ void sort_by_key(calling_thread policy, Arguments... arguments)
{
    thrust::stable_sort_by_key(policy, arguments...);
}

} // namespace thrust
