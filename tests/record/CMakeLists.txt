warpgauge_test(record)
