cmake_minimum_required(VERSION 3.22)
project(separable LANGUAGES CUDA)

set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(scale STATIC scale.cu)
add_executable(separable main.cu)
target_link_libraries(separable PRIVATE scale)
