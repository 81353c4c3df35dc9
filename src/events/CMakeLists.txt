# Code in the user's process links this, so it uses only the record's headers and no library.
warpgauge_library(events)
