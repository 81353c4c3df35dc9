#pragma once

// From a stack that the probe walked to the line of the user's own code that it passes through.

#include <deque>
#include <map>
#include <unordered_map>

#include "base/units.hpp"
#include "record/source.hpp"

namespace warpgauge::recorder {

struct Site {
  struct Frame {
    const std::string* module;
    std::uint64_t offset;
  };

  std::vector<Frame> frames;  // the innermost first
  Location python;            // the innermost line outside installed packages, in a Python program
  bool python_is_innermost = false;

  // The call came from cuBLAS, PyTorch or the like, and not straight from the user's code.
  bool from_library() const;
};

class Sites {
 public:
  // nullptr once there are very many.
  const Site* add(std::vector<Site::Frame> frames, std::string_view python_traceback);

  // For a launch, `kernel` is the function launched: its host-side twin is on the stack too.
  Location locate(const Site* site, const std::string& kernel = "");

 private:
  struct Symbol {
    std::string function;
    Location location;
  };
  using Symbols = std::map<std::uint64_t, std::vector<Symbol>>;  // an address is in several functions once inlined

  const Symbols& symbols_of(const std::string* module);

  std::deque<Site> sites_;
  std::map<const std::string*, Symbols> modules_;
};

// Finds the site with the most time.
class SiteTally {
 public:
  void add(const Site* site, Seconds time) {
    if (site != nullptr) times_[site] += time;
  }
  const Site* heaviest() const;

 private:
  std::unordered_map<const Site*, Seconds> times_;
};

}  // namespace warpgauge::recorder
