find_package(CLI11 REQUIRED)
warpgauge_sources(sources)
add_executable(warpgauge ${sources})
target_link_libraries(warpgauge PRIVATE warpgauge_launch warpgauge_machine warpgauge_findings warpgauge_report CLI11::CLI11)
target_compile_definitions(warpgauge PRIVATE WARPGAUGE_VERSION="${PROJECT_VERSION}")
target_compile_options(warpgauge PRIVATE -O0)  # nothing here is hot, and CLI11 is slow to optimise
set_target_properties(warpgauge PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH "$ORIGIN/../${WARPGAUGE_PRIVATE_DIR}")

get_property(helpers GLOBAL PROPERTY WARPGAUGE_HELPERS)
add_dependencies(warpgauge ${helpers})

# The installed tree carries every library but those that any Linux system has.
install(TARGETS warpgauge RUNTIME_DEPENDENCY_SET bundled DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION ${WARPGAUGE_PRIVATE_DIR}
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^libwarpgauge_")
