warpgauge_test(model warpgauge_model)
