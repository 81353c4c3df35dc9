#pragma once

// A launch through the runtime reaches us twice, from the runtime and from the driver, and the first is a fifth of what
// tracing costs. CUDA 13's runtime refuses no launch by itself unless the kernel's code failed to load, so in a program
// that launches a lot, its callback is switched off until that happens. CUDA 12's runtime checks shapes, and keeps it.

#include <atomic>
#include <string_view>

#include "tracer/libraries.hpp"

namespace warpgauge::tracer {

class LaunchCallbacks {
 public:
  // The driver function that CUDA 13's runtime calls as it starts, and no earlier one does.
  static constexpr std::string_view sign_of_cuda_13 = "cuCtxGetDevice_v2";

  void saw_cuda_13() { cuda_13_ = true; }

  void after_runtime_launch(CUpti_SubscriberHandle subscriber, CUpti_CallbackId id) {
    constexpr std::uint64_t many_launches = 5000;
    if (!cuda_13_ || load_failed_ || ++launches_ != many_launches) return;
    switched_off_ = id;
    cupti().cuptiEnableCallback(0, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  }

  void after_failed_load(CUpti_SubscriberHandle subscriber) {
    load_failed_ = true;
    if (switched_off_ != 0) cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, switched_off_);
  }

  // Then a launch that was under way on another thread may never be seen to end.
  bool were_switched() const { return switched_off_ != 0; }

 private:
  std::atomic<bool> cuda_13_ = false, load_failed_ = false;
  std::atomic<std::uint64_t> launches_ = 0;
  std::atomic<CUpti_CallbackId> switched_off_ = 0;
};

}  // namespace warpgauge::tracer
