warpgauge_test(gpus cuda_headers)
