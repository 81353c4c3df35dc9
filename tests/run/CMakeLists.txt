warpgauge_test(run)
add_dependencies(run_tests warpgauge)
