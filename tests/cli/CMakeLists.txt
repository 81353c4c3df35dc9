warpgauge_test(cli)
add_dependencies(cli_tests warpgauge)
target_compile_definitions(cli_tests PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
