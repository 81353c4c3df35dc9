warpgauge_test(ptx warpgauge_ptx)
