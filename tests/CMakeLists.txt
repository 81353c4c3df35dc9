find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

# warpgauge_test(name [libraries...]): the current folder's sources as the test program <name>_tests.
# A suite with OnGpu in its name needs a GPU: scripts/gpu-check runs those.
function(warpgauge_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gtest_main ${ARGN})
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin
    INSTALL_RPATH "$ORIGIN/../${WARPGAUGE_PRIVATE_DIR}")
  install(TARGETS ${name}_tests DESTINATION test-bin COMPONENT tests EXCLUDE_FROM_ALL OPTIONAL)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 300 ENVIRONMENT XDG_DATA_HOME=${PROJECT_BINARY_DIR}/no-data)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX /support/CMakeLists.txt$)
foreach(list_file ${folders})
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
