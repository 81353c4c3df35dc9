warpgauge_test(base)
