warpgauge_library(predict warpgauge_model)
target_compile_options(warpgauge_predict PRIVATE -O1)
