#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

/// What C++20's ranges take several statements for. A function may be a pointer to a member.
namespace warpglass {

/// A vector of what `function` makes of each item.
template <class Range, class Function>
auto mapped(Range &&range, const Function &function)
{
    std::vector<std::remove_cvref_t<decltype(std::invoke(function, *std::ranges::begin(range)))>> results;
    if constexpr (std::ranges::sized_range<Range>) {
        results.reserve(std::ranges::size(range));
    }
    for (auto &&item : range) {
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): it is reserved above.
        results.push_back(std::invoke(function, item));
    }
    return results;
}

/// A vector of the items that meet a condition.
template <class Range, class Condition>
auto filtered(Range &&range, Condition condition)
{
    std::vector<std::ranges::range_value_t<Range>> kept;
    std::ranges::copy_if(range, std::back_inserter(kept), condition);
    return kept;
}

/// The sum, as a `T`, of what `function` makes of each item. Strings are joined.
template <class T, class Range, class Function = std::identity>
T sumOf(Range &&range, Function function = {})
{
    T sum{};
    for (auto &&item : range) {
        sum += std::invoke(function, item);
    }
    return sum;
}

/// The first item whose key is `wanted`, or null.
template <class Range, class Wanted, class Key>
auto *findBy(Range &range, const Wanted &wanted, Key key)
{
    const auto found = std::ranges::find(range, wanted, key);
    return found != std::ranges::end(range) ? &*found : nullptr;
}

/// A copy of what a map has under a key.
template <class Map, class Key>
typename Map::mapped_type valueOr(const Map &map, const Key &key,
                                  const typename Map::mapped_type &otherwise = {})
{
    const auto found = map.find(key);
    return found != map.end() ? found->second : otherwise;
}

template <class T>
void appendTo(std::vector<T> &list, std::type_identity_t<std::vector<T>> more)
{
    std::ranges::move(more, std::back_inserter(list));
}

template <class T>
void addOnce(std::vector<T> &items, std::type_identity_t<T> item)
{
    if (std::ranges::count(items, item) == 0) {
        items.push_back(std::move(item));
    }
}

} // namespace warpglass
