find_package(Eigen3 3.3 REQUIRED NO_MODULE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp api/*.cpp checks/*.cpp libraries/*.cpp)
add_library(warpglass-runtime SHARED ${sources})
warpglass_unify(warpglass-runtime)
warpglass_precompile(warpglass-runtime Standard)
set_target_properties(warpglass-runtime PROPERTIES
    DEFINE_SYMBOL ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/warpglass)
target_link_libraries(warpglass-runtime PRIVATE warpglass_cuda_headers warpglass_estimate warpglass_program Eigen3::Eigen)

# It lives in users' programs. Its calls must reach its own functions, whatever else has their names.
target_link_options(warpglass-runtime PRIVATE LINKER:-Bsymbolic-functions,--exclude-libs,ALL,--no-undefined)

warpglass_add_installed_source(installed/VersionFront.cpp warpglass_cuda_headers)
