include(CMakePackageConfigHelpers)

# A shared library that holds the static ones, so that its users need none of their dependencies' headers.
add_library(warpglass_api SHARED
    Device.cpp
    Failure.cpp
    ImageKernels.cpp
    Kernel.cpp
    Memory.cpp
    Program.cpp
    System.cpp)
add_library(warpglass::core ALIAS warpglass_api)
warpglass_unify(warpglass_api)
warpglass_precompile(warpglass_api Standard)
set_target_properties(warpglass_api PROPERTIES
    EXPORT_NAME core
    OUTPUT_NAME warpglass
    DEFINE_SYMBOL ""
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(warpglass_api PUBLIC cxx_std_20)
target_link_libraries(warpglass_api PRIVATE warpglass_compile warpglass_cuda warpglass_sim PkgConfig::libdw)
target_sources(warpglass_api PUBLIC FILE_SET HEADERS FILES
    warpglass/core.h
    warpglass/Device.h
    warpglass/Export.h
    warpglass/Failure.h
    warpglass/Kernel.h
    warpglass/Program.h
    warpglass/Slice.h
    warpglass/System.h)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/warpglass)
install(TARGETS warpglass_api EXPORT warpglass
    LIBRARY COMPONENT library
    FILE_SET HEADERS COMPONENT library)
install(EXPORT warpglass NAMESPACE warpglass:: FILE warpglassConfig.cmake DESTINATION ${package} COMPONENT library)
write_basic_package_version_file(warpglassConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpglassConfigVersion.cmake DESTINATION ${package} COMPONENT library)

if(WARPGLASS_TESTS)
    add_subdirectory(example)
endif()
