#pragma once

#include "emulator/op.hpp"

// Loads and stores. Their slots are the elements, the AddressShape and the Site; Op::flags is from access_flags.
namespace warpgauge::emulator {

struct TransferForm {
  u32 element_bytes, count;
  bool is_indivisible;  // moves a whole vector of up to 16 bytes at once, as threads that poll it need
  ptx::Space space;
};

Handlers load_handlers(const TransferForm& form);
Handlers store_handlers(const TransferForm& form);

}  // namespace warpgauge::emulator
