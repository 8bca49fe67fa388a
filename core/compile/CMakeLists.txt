find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)

# The stand-in headers become string literals, so that nothing has to be installed beside the library.
set(folder ${PROJECT_SOURCE_DIR}/resources/headers)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
foreach(header IN LISTS headers)
    file(READ ${folder}/${header} text)
    string(APPEND entries "{\"${header}\", R\"header(${text})header\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${header})
endforeach()
file(CONFIGURE OUTPUT StandIns.inc CONTENT "@entries@" @ONLY)

warpglass_add_library(compile
    PRECOMPILE Standard
    SOURCES
        Compiler.cpp
        DebugBuilds.cpp
        Omissions.cpp
        Text.cpp
        nvrtc/HeaderCache.cpp
        nvrtc/Installation.cpp
        nvrtc/Log.cpp
        nvrtc/Nvrtc.cpp
        nvrtc/Options.cpp
        nvrtc/Toolchains.cpp
        reflect/Assignments.cpp
        reflect/DebugInfo.cpp
        reflect/Disassembly.cpp
        reflect/DwarfEntry.cpp
        reflect/DwarfTypes.cpp
        reflect/Names.cpp
        reflect/Probe.cpp
        reflect/PtxDwarf.cpp
        reflect/PtxSurvey.cpp
        reflect/Reflection.cpp
        reflect/SharedProbe.cpp
        reflect/SourceSymbols.cpp
        source/Aftermath.cpp
        source/Brackets.cpp
        source/Constants.cpp
        source/Headers.cpp
        source/HostTypes.cpp
        source/LaunchFormulas.cpp
        source/Launches.cpp
        source/Lexer.cpp
        source/Macros.cpp
        source/Outline.cpp
        source/Prepare.cpp
        source/Restrict.cpp
        source/Rewrite.cpp
        source/Scope.cpp
        source/Selection.cpp
        source/Term.cpp
        source/Unit.cpp
    USES warpglass_model
    PRIVATE_USES warpglass_cuda_headers PkgConfig::libdw)
target_include_directories(warpglass_compile PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(nvrtc/Installation.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPGLASS_CUDA_ROOT="${WARPGLASS_CUDA_ROOT}")
