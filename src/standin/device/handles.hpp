#pragma once

#include <map>

#include "standin/device/call.hpp"

namespace warpgauge::standin {

// Objects that the program knows by opaque pointers. A handle is a serial number, so one that was destroyed stays
// invalid.
template <class Handle, class Object>
class Handles {
 public:
  Handle add(Object object) {
    const auto handle = reinterpret_cast<Handle>(next_ += alignof(std::max_align_t));
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  Object& operator[](Handle handle) {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), cudaErrorInvalidResourceHandle);
    return found->second;
  }

  bool contains(Handle handle) const { return objects_.contains(handle); }
  void remove(Handle handle) { require(objects_.erase(handle) == 1, cudaErrorInvalidResourceHandle); }
  void clear() { objects_.clear(); }
  auto begin() { return objects_.begin(); }
  auto end() { return objects_.end(); }

 private:
  std::map<Handle, Object> objects_;
  std::uintptr_t next_ = 0x1000;  // above CUDA's special handles
};

}  // namespace warpgauge::standin
