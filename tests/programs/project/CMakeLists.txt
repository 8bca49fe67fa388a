cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 52)
project(scale LANGUAGES CXX CUDA)

add_executable(scale main.cc kernel.cu multiply.cu)
target_include_directories(scale PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_target_properties(scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
