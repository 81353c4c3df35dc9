# The toolkit's headers describe what the tracer and the stand-in talk to. Nothing of NVIDIA's is linked.
set(locator ${PROJECT_SOURCE_DIR}/scripts/locate-toolkit)
execute_process(COMMAND ${locator} ${PROJECT_SOURCE_DIR}/.toolkit
                OUTPUT_VARIABLE WARPGAUGE_TOOLKIT OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT WARPGAUGE_TOOLKIT)
  message(FATAL_ERROR "No CUDA toolkit was found. Run scripts/build, which installs one, or set CUDA_HOME.")
endif()
set(WARPGAUGE_NVCC ${WARPGAUGE_TOOLKIT}/bin/nvcc)
find_path(WARPGAUGE_CUDA_INCLUDE driver_types.h REQUIRED NO_DEFAULT_PATH NO_CACHE
          HINTS ${WARPGAUGE_TOOLKIT} PATH_SUFFIXES include targets/x86_64-linux/include)
find_path(WARPGAUGE_CUPTI_INCLUDE cupti.h REQUIRED NO_CACHE
          HINTS ${WARPGAUGE_CUDA_INCLUDE} ${WARPGAUGE_TOOLKIT}/extras/CUPTI/include)

add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${WARPGAUGE_CUDA_INCLUDE} ${WARPGAUGE_CUPTI_INCLUDE})

# The runtime's error names, as rows {code, "name"}.
file(STRINGS ${WARPGAUGE_CUDA_INCLUDE}/driver_types.h errors REGEX "^ *cudaError[A-Za-z0-9]+ *= *[0-9]+")
list(TRANSFORM errors REPLACE "^ *(cudaError[A-Za-z0-9]+) *= *([0-9]+).*" "{\\2, \"\\1\"},")
list(JOIN errors "\n" errors)
file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/runtime_errors.inc CONTENT "${errors}\n")

configure_file(${locator} ${PROJECT_BINARY_DIR}/${WARPGAUGE_PRIVATE_DIR}/locate-toolkit COPYONLY)
install(PROGRAMS ${locator} DESTINATION ${WARPGAUGE_PRIVATE_DIR})
