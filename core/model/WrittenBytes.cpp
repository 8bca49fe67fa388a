#include "core/model/WrittenBytes.h"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

constexpr std::uint64_t wordBits = 64;

/// The bits of a word that stand for the bytes from `begin` up to `end`, of which it has at least one.
std::uint64_t maskOf(std::uint64_t word, std::uint64_t begin, std::uint64_t end)
{
    const std::uint64_t first = std::max(begin, word * wordBits);
    const std::uint64_t count = std::min(end, (word + 1) * wordBits) - first;
    return ~0ULL >> (wordBits - count) << first % wordBits;
}

} // namespace

void WrittenBytes::add(std::uint64_t offset, std::uint64_t bytes)
{
    if (bytes == 0) {
        return;
    }
    const std::uint64_t last = (offset + bytes - 1) / wordBits;
    bits.resize(std::max<std::size_t>(bits.size(), last + 1));
    for (std::uint64_t word = offset / wordBits; word <= last; ++word) {
        bits[word] |= maskOf(word, offset, offset + bytes);
    }
}

void WrittenBytes::remove(std::uint64_t offset, std::uint64_t bytes)
{
    const std::uint64_t end = std::min(offset + bytes, bits.size() * wordBits);
    for (std::uint64_t word = offset / wordBits; offset < end && word * wordBits < end; ++word) {
        bits[word] &= ~maskOf(word, offset, end);
    }
}

bool WrittenBytes::containsAny(std::uint64_t offset, std::uint64_t bytes) const
{
    return firstWritten(offset, bytes) != offset + bytes;
}

std::uint64_t WrittenBytes::firstGap(std::uint64_t offset, std::uint64_t bytes) const
{
    const std::uint64_t end = offset + bytes;
    for (std::uint64_t word = offset / wordBits; offset < end && word * wordBits < end; ++word) {
        if (const std::uint64_t gaps = ~(word < bits.size() ? bits[word] : 0) & maskOf(word, offset, end)) {
            return word * wordBits + std::countr_zero(gaps);
        }
    }
    return end;
}

std::uint64_t WrittenBytes::firstWritten(std::uint64_t offset, std::uint64_t bytes) const
{
    const std::uint64_t end = std::min(offset + bytes, bits.size() * wordBits);
    for (std::uint64_t word = offset / wordBits; offset < end && word * wordBits < end; ++word) {
        if (const std::uint64_t written = bits[word] & maskOf(word, offset, end)) {
            return word * wordBits + std::countr_zero(written);
        }
    }
    return offset + bytes;
}

} // namespace warpglass
