add_executable(warpglass cli/main.cpp)
target_link_libraries(warpglass PRIVATE warpglass_cli)

add_subdirectory(worker)

# Whatever uses the client needs the worker beside it.
add_dependencies(warpglass_client warpglass-worker)

add_executable(warpglass-nvcc nvcc/main.cpp)
target_link_libraries(warpglass-nvcc PRIVATE warpglass_nvcc)
set_target_properties(warpglass-nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/warpglass)
