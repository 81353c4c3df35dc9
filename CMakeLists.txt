cmake_minimum_required(VERSION 3.22)
project(warpgauge VERSION 0.1.0 LANGUAGES CXX)

option(WARPGAUGE_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

find_program(CCACHE ccache)
if(CCACHE AND WARPGAUGE_TESTS)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(cmake/targets.cmake)
include(cmake/toolkit.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
include(cmake/precompile.cmake)

# Each folder depends only on those before it.
foreach(folder base gpus record cuda toolchain ptx emulator counts model events probe tracer standin sampler cards launch machine findings predict report cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
    add_subdirectory(src/${folder})
  endif()
endforeach()

if(WARPGAUGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
