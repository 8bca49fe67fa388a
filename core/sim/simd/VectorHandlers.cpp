#include "core/sim/simd/VectorHandlers.h"

#include "core/platform/Host.h"

namespace warpglass::sim {

std::string_view nameOf(InstructionSet set)
{
    return std::array{"portable", "neon", "avx2", "avx512"}[static_cast<std::size_t>(set)];
}

bool isAvailable(InstructionSet set)
{
#ifdef __x86_64__
    const bool hasAvx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (set == InstructionSet::Avx512) {
        return hasAvx2 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")
               && __builtin_cpu_supports("avx512vl");
    }
    return set == InstructionSet::Portable || (set == InstructionSet::Avx2 && hasAvx2);
#elif defined(__aarch64__)
    return set == InstructionSet::Portable || set == InstructionSet::Neon;
#else
    return set == InstructionSet::Portable;
#endif
}

InstructionSet chosenInstructionSet()
{
    const std::string limit = platform::environment("WARPGLASS_SIMD");
    InstructionSet chosen = InstructionSet::Portable;
    for (const InstructionSet wider : instructionSets) {
        if (nameOf(chosen) != limit && isAvailable(wider)) {
            chosen = wider;
        }
    }
    return chosen;
}

const VectorHandlers &vectorHandlers([[maybe_unused]] InstructionSet set)
{
#ifdef __x86_64__
    if (set != InstructionSet::Portable) {
        return set == InstructionSet::Avx2 ? avx2Handlers : avx512Handlers;
    }
#elif defined(__aarch64__)
    if (set == InstructionSet::Neon) {
        return neonHandlers;
    }
#endif
    return portableHandlers;
}

} // namespace warpglass::sim
