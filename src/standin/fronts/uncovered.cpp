// A weak definition of every function that the real libraries export. Those that the stand-in covers replace theirs.

namespace warpgauge::standin {
[[noreturn]] void stop_uncovered(const char* name, const char* use);
}

#define ENTRY_POINT(name) \
  extern "C" [[gnu::weak, gnu::visibility("default")]] void name() { warpgauge::standin::stop_uncovered(#name, ""); }
#include "library_entry_points.inc"
