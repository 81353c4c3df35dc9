find_package(nlohmann_json REQUIRED)
warpgauge_embed(cards cards.csv)
warpgauge_embed(architectures architectures.csv)

# profiles.inc lists the shipped profiles, as string literals.
file(GLOB profiles CONFIGURE_DEPENDS profiles/*.json)
set(includes "")
foreach(profile ${profiles})
  cmake_path(GET profile STEM name)
  warpgauge_embed(profiles/${name} ${profile})
  string(APPEND includes "#include \"profiles/${name}.inc\"\n,\n")
endforeach()
file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/profiles.inc CONTENT "${includes}" @ONLY)

warpgauge_library(gpus warpgauge_base nlohmann_json::nlohmann_json)
set_source_files_properties(profile.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
