include(entry_points.cmake)

warpgauge_sources(sources EXCLUDE /fronts/)
add_library(warpgauge_standin SHARED ${sources} fronts/uncovered.cpp)
target_include_directories(warpgauge_standin PRIVATE ${WARPGAUGE_GENERATED_DIR})
target_link_libraries(warpgauge_standin PRIVATE
  warpgauge_counts warpgauge_model warpgauge_toolchain warpgauge_probe cuda_headers)
target_link_options(warpgauge_standin PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
warpgauge_helper(warpgauge_standin EXPORTS exports.map)

# Only the arithmetic repays the time that optimising takes.
list(FILTER sources EXCLUDE REGEX "/blas/(multiply|vectors).cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(fronts/uncovered.cpp fronts/driver.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(blas/multiply.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The library that a program loads as lib<name>.so.<release>, whose symbols have `version`.
function(standin_front name release version source behind)
  set(target standin_${name}${release})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "${version} { global: cu*; local: *; };\n")
  add_library(${target} SHARED fronts/${source})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${release})
  target_include_directories(${target} PRIVATE ${WARPGAUGE_GENERATED_DIR})
  target_link_libraries(${target} PRIVATE ${behind} cuda_headers ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  warpgauge_helper(${target} SUBFOLDER standin EXPORTS ${exports})
endfunction()

standin_front(cudart 13 libcudart.so.13 front.cpp warpgauge_standin)
standin_front(cudart 12 libcudart.so.12 cuda12.cpp warpgauge_standin)
standin_front(cublas 13 libcublas.so.13 front.cpp warpgauge_standin)
standin_front(cublas 12 libcublas.so.12 front.cpp warpgauge_standin)
standin_front(cuda 1 "" driver.cpp warpgauge_probe)
