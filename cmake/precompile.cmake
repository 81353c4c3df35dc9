# Parsing the standard library is a third of a first build. A build without tests, which is what a new user waits for,
# parses it once. One with tests does not, since clang-tidy cannot read GCC's precompiled headers.
set(WARPGAUGE_COMMON_HEADERS
  <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <numeric>
  <optional> <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)

if(NOT WARPGAUGE_TESTS)
  file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/precompiled.cpp CONTENT "")
  add_library(precompiled OBJECT ${WARPGAUGE_GENERATED_DIR}/precompiled.cpp)
  target_link_libraries(precompiled PRIVATE fmt::fmt)
  target_precompile_headers(precompiled PRIVATE ${WARPGAUGE_COMMON_HEADERS})
endif()

# A target with options of its own needs its own copy: it sets WARPGAUGE_OWN_PRECOMPILED first.
function(warpgauge_precompile target)
  if(WARPGAUGE_TESTS)
    return()
  elseif(WARPGAUGE_OWN_PRECOMPILED)
    target_precompile_headers(${target} PRIVATE ${WARPGAUGE_COMMON_HEADERS})
  else()
    target_precompile_headers(${target} REUSE_FROM precompiled)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
  endif()
endfunction()
