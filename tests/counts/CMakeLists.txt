add_custom_command(OUTPUT kernels.ptx DEPENDS kernels.cu
  COMMAND ${WARPGAUGE_NVCC} -std=c++17 -arch=sm_90 -lineinfo -ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx)

# The tests of findings run the same kernels.
add_library(counts_rig STATIC rig/rig.cpp ../emulator/machine.cpp kernels.ptx)
target_compile_options(counts_rig PRIVATE -O0)
target_link_libraries(counts_rig PUBLIC test_support warpgauge_counts)

warpgauge_test(counts counts_rig)
