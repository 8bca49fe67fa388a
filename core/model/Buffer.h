#pragma once

#include "core/model/Type.h"
#include "core/model/WrittenBytes.h"
#include "core/platform/SharedMemory.h"

#include <memory>
#include <span>

namespace warpglass {

/// A named array of typed elements. Its bytes never change, so copies are cheap and any thread may read one.
struct Buffer
{
    std::string name;
    Type element;
    std::shared_ptr<const platform::SharedMemory> memory;
    std::vector<std::size_t> shape; ///< Outermost extent first. Empty means flat.

    /// Null unless the buffer began as memory that nothing had written. The other bytes hold garbage.
    std::shared_ptr<const WrittenBytes> written;
    /// Every axis of the NumPy array that it was read from. `shape` has at most three, and none of 1.
    std::vector<std::size_t> arrayShape;

    std::span<const std::byte> bytes() const
    {
        return memory ? memory->bytes() : std::span<const std::byte>();
    }
    std::size_t count() const { return element.size == 0 ? 0 : bytes().size() / element.size; }
    const std::byte *at(std::size_t index) const { return bytes().data() + index * element.size; }

    bool isAllUnset() const { return written && written->bits.empty(); }

    /// Whether nothing has written the `size` bytes at `offset` in an element.
    bool isUnset(std::size_t index, std::size_t offset, std::size_t size) const
    {
        return written && !written->containsAny(index * element.size + offset, size);
    }
};

/// A Buffer while it is being filled.
class BufferBuilder
{
public:
    /// `count` elements of zero bytes.
    static Result<BufferBuilder> create(Type element, std::size_t count);
    static Result<BufferBuilder> copyOf(const Buffer &buffer);

    std::span<std::byte> bytes() { return m_memory->bytes(); }
    std::byte *at(std::size_t index) { return bytes().data() + index * m_buffer.element.size; }
    void setShape(std::vector<std::size_t> shape) { m_buffer.shape = std::move(shape); }
    void setWritten(WrittenBytes written)
    {
        m_buffer.written = std::make_shared<const WrittenBytes>(std::move(written));
    }

    /// The buffer, still without a name.
    Buffer finish() &&;

private:
    BufferBuilder() = default;

    Buffer m_buffer;
    std::shared_ptr<platform::SharedMemory> m_memory;
};

/// The largest buffer on any device: 1 TiB.
constexpr std::uint64_t maxBufferBytes = std::uint64_t{1} << 40;

} // namespace warpglass
