#include "machine/machine.hpp"

#include "base/calendar.hpp"
#include "base/error.hpp"
#include "cuda/driver.hpp"
#include "cuda/samples.hpp"

namespace warpgauge {
namespace {

constexpr int oldest_capability = 75;  // that of the kernels' PTX

}  // namespace

Profile measure_machine() {
  Profile profile{.created = utc_now()};
  const Seconds start = host_seconds();
  if (cuda::why_no_gpu().empty()) {
    cuda::use_device(0);
    const Seconds startup = host_seconds() - start;
    Gpu& card = profile.gpu.emplace(cuda::local_cards().front());
    if (card.architecture.compute_capability < oldest_capability) {
      throw Error("{} is too old to measure: it needs compute capability 7.5 or later", card.name);
    }
    card.measured = measure_card(card);
    card.measured->startup = startup;
  }
  profile.cpu = measure_cpu();
  return profile;
}

}  // namespace warpgauge
