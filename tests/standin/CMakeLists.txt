# The scenarios are built once, as one executable. It has only PTX, which spares the time of ptxas.
file(GLOB scenarios CONFIGURE_DEPENDS programs/*.cu)
set(nvcc ${WARPGAUGE_NVCC} -std=c++17 -arch=compute_90 -code=compute_90 -lineinfo -Xcompiler=-g1 -cudart=shared)
foreach(source ${scenarios})
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${source} programs/scenario.cuh COMMAND_EXPAND_LISTS
    COMMAND ${nvcc} $<$<STREQUAL:${name},per_thread>:--default-stream=per-thread> -c ${source} -o ${name}.o)
  list(APPEND objects ${name}.o)
endforeach()
set(program ${PROJECT_BINARY_DIR}/test-bin/standin_scenarios)
add_custom_command(OUTPUT ${program} DEPENDS ${objects} COMMAND ${nvcc} ${objects} -lcublas -o ${program})
add_custom_target(standin_programs DEPENDS ${program})

# The fronts define only what differs, so the linker must be shown the library behind them.
add_executable(standin_cuda12 programs/cuda12.cpp)
target_link_libraries(standin_cuda12 PRIVATE standin_cudart12 standin_cublas12 warpgauge_standin)
target_link_options(standin_cuda12 PRIVATE LINKER:--no-as-needed)
set_target_properties(standin_cuda12 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

warpgauge_test(standin ${CMAKE_DL_LIBS})
add_dependencies(standin_tests warpgauge standin_programs standin_cuda12)
