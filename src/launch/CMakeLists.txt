warpgauge_library(launch warpgauge_record warpgauge_toolchain warpgauge_events)
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS WARPGAUGE_VERSION="${PROJECT_VERSION}")
