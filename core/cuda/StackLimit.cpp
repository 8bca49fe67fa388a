#include "core/cuda/StackLimit.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::cuda {

StackLimit::StackLimit(std::shared_ptr<PrimaryContext> context, std::uint32_t bytes)
    : m_context(std::move(context))
    , m_bytes(bytes)
{}

StackLimit::~StackLimit()
{
    if (m_earlierBytes) {
        const CurrentContext driver(*m_context);
        driver->ctxSetLimit(CU_LIMIT_STACK_SIZE, *m_earlierBytes);
    }
}

Result<> StackLimit::raise()
{
    const CurrentContext driver(*m_context);
    std::size_t current = 0;
    WARPGLASS_TRY(driver->check(driver->ctxGetLimit(&current, CU_LIMIT_STACK_SIZE), "read the stack's size"));
    if (current >= m_bytes) {
        return {};
    }
    const Result<> raised = driver->check(driver->ctxSetLimit(CU_LIMIT_STACK_SIZE, m_bytes),
                                          fmt::format("give each thread {} of stack", bytesText(m_bytes)));
    if (!raised) {
        return fail(raised.error().code, raised.error().cause,
                    "A GPU sets that much aside for every thread that it can hold. Ask for a smaller stack.");
    }
    m_earlierBytes = m_earlierBytes.value_or(current);
    return {};
}

} // namespace warpglass::cuda
