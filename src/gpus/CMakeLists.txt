find_package(nlohmann_json REQUIRED)
warpgauge_embed(cards cards.csv)
warpgauge_embed(architectures architectures.csv)
warpgauge_embed_all(profiles profiles/*.json AFTER ,)

warpgauge_library(gpus warpgauge_base nlohmann_json::nlohmann_json)
set_source_files_properties(profile.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
