# The build tree has the shape of the installed one: bin/warpgauge finds its helpers in ../lib/warpgauge.
set(WARPGAUGE_PRIVATE_DIR lib/warpgauge)
set(WARPGAUGE_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# The sources of the current folder and its subfolders, less those matching EXCLUDE.
function(warpgauge_sources variable)
  cmake_parse_arguments(ARG "" "EXCLUDE" "" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCLUDE})
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# warpgauge_library(name [dependencies...]): the current folder as the static library warpgauge_<name>.
function(warpgauge_library name)
  warpgauge_sources(sources)
  add_library(warpgauge_${name} STATIC ${sources})
  target_include_directories(warpgauge_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src PRIVATE ${WARPGAUGE_GENERATED_DIR})
  target_link_libraries(warpgauge_${name} PUBLIC ${ARGN})
  warpgauge_precompile(warpgauge_${name})
endfunction()

# Puts a helper program or library in the private folder (or its SUBFOLDER), and builds it with the command.
# EXPORTS names a version script, for code that is loaded into the user's process.
function(warpgauge_helper target)
  cmake_parse_arguments(ARG "" "SUBFOLDER;EXPORTS" "" ${ARGN})
  set(folder ${WARPGAUGE_PRIVATE_DIR}/${ARG_SUBFOLDER})
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL EXECUTABLE)  # those are compiled with other options
    warpgauge_precompile(${target})
  endif()
  if(ARG_EXPORTS)
    cmake_path(ABSOLUTE_PATH ARG_EXPORTS BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # With its own C++ library it cannot clash with the program's, and the probe can tell whose clock reads are whose.
    target_link_options(${target} PRIVATE LINKER:--version-script=${ARG_EXPORTS} LINKER:--no-undefined
                        LINKER:--gc-sections -static-libstdc++)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${ARG_EXPORTS})
  endif()
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET bundled DESTINATION ${folder})
  set_property(GLOBAL APPEND PROPERTY WARPGAUGE_HELPERS ${target})
endfunction()

# Makes a text file available to C++ as a string literal: #include "<name>.inc".
function(warpgauge_embed name file)
  cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  file(READ ${file} text)
  file(WRITE ${WARPGAUGE_GENERATED_DIR}/${name}.new "R\"embedded(${text})embedded\"\n")
  file(COPY_FILE ${WARPGAUGE_GENERATED_DIR}/${name}.new ${WARPGAUGE_GENERATED_DIR}/${name}.inc ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()

# warpgauge_embed_all(name pattern [AFTER text]): "<name>.inc" holds every matching file as a string literal, each
# followed by that text.
function(warpgauge_embed_all name pattern)
  cmake_parse_arguments(ARG "" "AFTER" "" ${ARGN})
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set(includes "")
  foreach(file ${files})
    cmake_path(GET file FILENAME part)
    warpgauge_embed(${name}/${part} ${file})
    string(APPEND includes "#include \"${name}/${part}.inc\"\n${ARG_AFTER}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/${name}.inc CONTENT "${includes}" @ONLY)
endfunction()
