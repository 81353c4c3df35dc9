find_package(nlohmann_json REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
warpgauge_library(record warpgauge_gpus nlohmann_json::nlohmann_json ${ZSTD_LIBRARY})
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -O1)
