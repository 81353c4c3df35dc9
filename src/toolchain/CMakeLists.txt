find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
warpgauge_library(toolchain warpgauge_gpus ${ZSTD_LIBRARY} ${LZ4_LIBRARY})
