warpgauge_library(machine warpgauge_cuda)
warpgauge_embed_kernels(warpgauge_machine machine_kernels.cu)
set_source_files_properties(cpu.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
