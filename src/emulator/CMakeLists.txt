set(WARPGAUGE_OWN_PRECOMPILED ON)
warpgauge_library(emulator warpgauge_ptx)

# A slot holds floats at one moment and integers the next, and a multiply-add is fused only where PTX says so.
target_compile_options(warpgauge_emulator PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)

# The loops over 32 lanes must be vectorised and unrolled.
set(lane_options $<$<CONFIG:Release,RelWithDebInfo>:-O3>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND lane_options -mno-vzeroupper)  # see leave_wide_vectors
endif()
file(GLOB lane_loops CONFIGURE_DEPENDS lanes/*.cpp)
set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS "${lane_options}" SKIP_PRECOMPILE_HEADERS ON)

# The ops that end segments run between wide vector ops, and so must use no baseline ones.
set_source_files_properties(run/segments.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize SKIP_PRECOMPILE_HEADERS ON)
