# The build of the one-file worker for other computers: the protocol and the driver's side, with every library
# but the C library inside it.

find_path(WARPGLASS_FMT_HEADERS fmt/format.h REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE ${WARPGLASS_FMT_HEADERS})
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

set(CMAKE_SKIP_RPATH ON)
add_compile_options(-ffunction-sections -fstack-protector-strong -D_FORTIFY_SOURCE=2)
add_link_options(-static-libstdc++ -static-libgcc -pie -s LINKER:--gc-sections,--as-needed,-z,relro,-z,now)

foreach(folder core/base core/platform core/model core/hardware core/ptx core/cuda core/measure core/protocol
        core/worker app/worker)
    add_subdirectory(${folder})
endforeach()
