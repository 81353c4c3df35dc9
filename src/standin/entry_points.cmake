# Lists of the functions that the toolkit's libraries export.

function(standin_write_list name)
  list(REMOVE_DUPLICATES ARGN)
  list(TRANSFORM ARGN REPLACE "^(.+)$" "ENTRY_POINT(\\1)\n")
  string(JOIN "" text ${ARGN})
  file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/${name}.inc CONTENT "${text}" @ONLY)
endfunction()

# Not in every release, so the toolkit at hand may lack them.
set(names
  __cudaGetProcAddress __cudaRegisterHostVar __cudaRegisterUnifiedTable cudaDeviceGetHostAtomicCapabilities
  cudaDeviceGetP2PAtomicCapabilities cudaGraphAddNode cudaGraphAddNode_v2 cudaGraphConditionalHandleCreate
  cudaGraphExecNodeSetParams cudaGraphNodeSetParams cudaLaunchCooperativeKernelMultiDevice cudaLogsCurrent
  cudaLogsDumpToFile cudaLogsDumpToMemory cudaLogsRegisterCallback cudaLogsUnregisterCallback
  cudaMemDiscardAndPrefetchBatchAsync cudaMemDiscardAndPrefetchBatchAsync_ptsz cudaMemDiscardBatchAsync
  cudaMemDiscardBatchAsync_ptsz cudaMemGetDefaultMemPool cudaMemGetMemPool cudaMemPrefetchBatchAsync
  cudaMemPrefetchBatchAsync_ptsz cudaMemSetMemPool cudaSetDoubleForDevice cudaSetDoubleForHost
  cudaSignalExternalSemaphoresAsync_v2 cudaSignalExternalSemaphoresAsync_v2_ptsz cudaWaitExternalSemaphoresAsync_v2
  cudaWaitExternalSemaphoresAsync_v2_ptsz)
foreach(library cudart cublas)
  find_library(path NAMES ${library} lib${library}.so.13 lib${library}.so.12 NO_CACHE
               HINTS ${WARPGAUGE_TOOLKIT}/lib64 ${WARPGAUGE_TOOLKIT}/lib)
  if(path)
    execute_process(COMMAND ${CMAKE_NM} -D --defined-only ${path} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " T [A-Za-z0-9_]+" symbols "${symbols}")
    list(TRANSFORM symbols REPLACE " T " "")
    list(APPEND names ${symbols})
  endif()
  unset(path)
endforeach()
list(FILTER names INCLUDE REGEX "^(__)?cu")
standin_write_list(library_entry_points ${names})

# The driver is no part of the toolkit, so its names come from its header.
file(READ ${WARPGAUGE_CUDA_INCLUDE}/cuda.h header)
string(REGEX REPLACE "PTDS\\((cu[A-Za-z0-9_]+)" " \\1 \\1_ptds" header "${header}")
string(REGEX REPLACE "PTSZ\\((cu[A-Za-z0-9_]+)" " \\1 \\1_ptsz" header "${header}")
string(REGEX MATCHALL "[ \n]cu[A-Z][A-Za-z0-9_]+" names "${header}")
list(TRANSFORM names STRIP)
standin_write_list(driver_entry_points ${names})
