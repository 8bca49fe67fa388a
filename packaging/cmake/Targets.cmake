# How every Warpglass target is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(WARPGLASS_CCACHE ccache)
if(WARPGLASS_CCACHE AND PROJECT_IS_TOP_LEVEL)
    # The base folder lets checkouts share results. The rest lets ccache take precompiled headers, without
    # preprocessing each source or hashing those headers anew.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_DEPEND=1
        CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        ${WARPGLASS_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC would note that vectors are passed otherwise than in 2011, and take a source that a unit includes for a header.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-psabi;-Wno-subobject-linkage>")
# GCC would otherwise spend a fifth of a large unit's time on collecting its own garbage. The size is in KiB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=655360>)
# With no optimisation at all, GCC 12 crashes on the simulator's vector code.
add_compile_options($<$<OR:$<CONFIG:>,$<CONFIG:Debug>>:-Og>)
# As on x86-64, so that fills and tables are the same to the last bit on every computer.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    add_compile_options(-fsigned-char -ffp-contract=off)
endif()
if(WARPGLASS_WERROR)
    add_compile_options(-Werror)
endif()
if(WARPGLASS_SANITIZE)
    add_compile_options(-fsanitize=${WARPGLASS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()

# warpglass_precompile(<target> <set>) gives a target one of the shared precompiled headers: Standard,
# QtCore or QtWidgets. Each set is compiled once, by a target of its own.
function(warpglass_precompile target set)
    set(owner warpglass_pch_${set})
    if(NOT TARGET ${owner})
        set(source ${PROJECT_BINARY_DIR}/pch/${set}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT "")
        add_library(${owner} OBJECT ${source})
        target_link_libraries(${owner} PUBLIC fmt::fmt tl::expected)
        target_precompile_headers(${owner} PRIVATE
            <algorithm> <array> <atomic> <chrono> <filesystem> <functional> <map> <memory> <mutex>
            <optional> <ranges> <span> <stop_token> <string> <thread> <unordered_map> <variant> <vector>
            <fmt/format.h> <tl/expected.hpp>)
        if(set STREQUAL QtCore)
            target_link_libraries(${owner} PUBLIC Qt6::Core)
            target_precompile_headers(${owner} PRIVATE <QtCore/QtCore>)
        elseif(set STREQUAL QtWidgets)
            target_link_libraries(${owner} PUBLIC Qt6::Widgets)
            target_precompile_headers(${owner} PRIVATE <QtWidgets/QtWidgets>)
        endif()
    endif()
    target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()

# warpglass_unify(<target>) compiles the sources of each folder as one unit, so that the templates that they
# share are instantiated and optimised once. Private names must therefore differ within a folder.
# -DWARPGLASS_UNITY=OFF compiles each source alone, which is quicker after a change to one.
function(warpglass_unify target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPGLASS_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# warpglass_unify_moc(<target>) compiles moc's output at the end of the target's one unit, not as a second.
function(warpglass_unify_moc target)
    if(WARPGLASS_UNITY AND NOT CMAKE_CONFIGURATION_TYPES)
        set(mocs ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/Mocs.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT "#include \"${mocs}\"\n")
        target_sources(${target} PRIVATE ${source})
        cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group} SKIP_AUTOGEN ON)
        set_source_files_properties(${mocs} PROPERTIES HEADER_FILE_ONLY ON)
    endif()
endfunction()

# warpglass_add_library(<name> [COLD] [PRECOMPILE <set>] [SOURCES <file>..] [USES <target>..] [PRIVATE_USES <target>..])
# makes a static library, warpglass_<name>, of the given sources or else of all in the folder and below it.
# Includes are written from the project's root. COLD code does no work that grows with users' data. It is
# one unit, and barely optimised, which compiles far more quickly.
function(warpglass_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg COLD PRECOMPILE "SOURCES;USES;PRIVATE_USES")
    set(target warpglass_${name})
    if(NOT arg_SOURCES)
        file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    add_library(${target} STATIC ${arg_SOURCES})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE_USES})
    warpglass_unify(${target})
    if(arg_COLD)
        set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Og>)
    endif()
    if(arg_PRECOMPILE)
        warpglass_precompile(${target} ${arg_PRECOMPILE})
    endif()
    if(arg_PRECOMPILE STREQUAL QtWidgets)
        set_target_properties(${target} PROPERTIES AUTOMOC ON)
        warpglass_unify_moc(${target})
    endif()
endfunction()

# warpglass_add_installed_source(<file> [<target>..]) installs a source that is compiled on users' computers,
# against their toolkit. It is compiled here too, with what the targets give it, for the warnings and the linter.
function(warpglass_add_installed_source file)
    cmake_path(GET file STEM name)
    cmake_path(GET file FILENAME fileName)
    add_library(warpglass_${name} OBJECT ${file})
    target_link_libraries(warpglass_${name} PRIVATE ${ARGN})
    target_compile_definitions(warpglass_${name} PRIVATE WARPGLASS_INSTALLED_SOURCE=${name})
    target_compile_options(warpglass_${name} PRIVATE -fno-builtin)
    configure_file(${file} ${PROJECT_BINARY_DIR}/libexec/warpglass/${fileName} COPYONLY)
    install(FILES ${file} DESTINATION libexec/warpglass COMPONENT data)
endfunction()
