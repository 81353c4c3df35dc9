warpgauge_library(ptx warpgauge_base)
