# Compiles a .cu file to PTX that every supported card can load, and gives it to the target as a string literal:
# #include "<name>.ptx.inc".
function(warpgauge_embed_kernels target source)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET source STEM name)
  set(ptx ${WARPGAUGE_GENERATED_DIR}/${name}.ptx)
  add_custom_command(OUTPUT ${ptx}.inc DEPENDS ${source} VERBATIM
    COMMAND ${WARPGAUGE_NVCC} -std=c++20 -ptx -arch=compute_75 ${source} -o ${ptx}
    COMMAND sed -e "1s/^/R\"embedded(/" -e "$s/$/)embedded\"/" ${ptx} > ${ptx}.inc)
  target_sources(${target} PRIVATE ${ptx}.inc)
endfunction()

warpgauge_library(cuda warpgauge_gpus cuda_headers)
target_include_directories(warpgauge_cuda PUBLIC ${PROJECT_SOURCE_DIR}/include)
warpgauge_embed_kernels(warpgauge_cuda timer_kernels.cu)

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
