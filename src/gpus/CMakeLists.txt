warpgauge_embed(cards cards.csv)
warpgauge_embed(architectures architectures.csv)
warpgauge_library(gpus warpgauge_base)
