# Compiles a .cu file to a fat binary with PTX that every supported card can load, and gives the target its bytes:
# #include "<name>.fatbin.inc". Further arguments go to nvcc.
function(warpgauge_embed_kernels target source)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET source STEM name)
  set(code ${WARPGAUGE_GENERATED_DIR}/${name}.fatbin)
  add_custom_command(OUTPUT ${code}.inc DEPENDS ${source} VERBATIM
    COMMAND ${WARPGAUGE_NVCC} -std=c++20 -fatbin -gencode=arch=compute_75,code=compute_75 ${ARGN} ${source} -o ${code}
    COMMAND od -An -v -tu1 ${code} | sed -E "s/[0-9]+/&,/g" > ${code}.inc)
  target_sources(${target} PRIVATE ${code}.inc)
endfunction()

warpgauge_library(cuda warpgauge_gpus cuda_headers)
target_include_directories(warpgauge_cuda PUBLIC ${PROJECT_SOURCE_DIR}/include)
# With machine code for the usual cards, the first measurement on a machine does not wait for the driver's compiler.
warpgauge_embed_kernels(warpgauge_cuda timer_kernels.cu
  -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90)

# libwarpgauge.so, the public API.
add_library(warpgauge_api SHARED measure.cpp)
target_link_libraries(warpgauge_api PRIVATE warpgauge_cuda)
target_include_directories(warpgauge_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_options(warpgauge_api PRIVATE LINKER:--exclude-libs=ALL LINKER:--no-undefined)
set_target_properties(warpgauge_api PROPERTIES
  OUTPUT_NAME warpgauge
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH "$ORIGIN/../${WARPGAUGE_PRIVATE_DIR}")
install(TARGETS warpgauge_api RUNTIME_DEPENDENCY_SET bundled DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/warpgauge DESTINATION include)
set_property(GLOBAL APPEND PROPERTY WARPGAUGE_HELPERS warpgauge_api)
