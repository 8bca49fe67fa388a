warpglass_add_library(sim
    PRECOMPILE Standard
    USES warpglass_hardware warpglass_ptx)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
    target_include_directories(warpglass_sim SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
endif()

# Families of instructions, like instruction sets, use the same private names.
file(GLOB apart ops/*.cpp simd/*.cpp)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The host compiler must not fuse a multiplication and an addition that the GPU keeps apart.
target_compile_options(warpglass_sim PRIVATE -ffp-contract=off)

# Sanitizers turn no call into a jump. See proceed() in Op.h.
if(WARPGLASS_SANITIZE)
    target_compile_definitions(warpglass_sim PUBLIC WARPGLASS_SANITIZED)
endif()
