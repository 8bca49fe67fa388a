#include "core/model/Buffer.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {

Result<BufferBuilder> BufferBuilder::create(Type element, std::size_t count)
{
    if (count > maxBufferBytes / std::max<std::size_t>(element.size, 1)) {
        return fail(ErrorCode::OutOfMemory,
                    fmt::format("{} of {} need more memory than the limit of {} for a buffer.",
                                countText(count, "element"), element.name, bytesText(maxBufferBytes)),
                    "Use fewer elements.");
    }
    auto memory = platform::SharedMemory::create(count * element.size);
    WARPGLASS_TRY(memory);
    BufferBuilder builder;
    builder.m_buffer.element = std::move(element);
    builder.m_memory = std::move(*memory);
    return builder;
}

Result<BufferBuilder> BufferBuilder::copyOf(const Buffer &buffer)
{
    auto builder = create(buffer.element, buffer.count());
    if (builder) {
        std::ranges::copy(buffer.bytes(), builder->bytes().data());
        builder->setShape(buffer.shape);
    }
    return builder;
}

Buffer BufferBuilder::finish() &&
{
    m_buffer.memory = std::move(m_memory);
    return std::move(m_buffer);
}

} // namespace warpglass
