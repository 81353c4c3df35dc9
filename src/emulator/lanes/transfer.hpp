#pragma once

#include "emulator/op.hpp"

// Loads and stores. Their slots are the elements, the AddressShape and the Site; Op::flags is from access_flags.
namespace warpgauge::emulator {

// An indivisible access moves a whole vector of up to 16 bytes at once, as threads that poll it need.
Handlers load_handlers(u32 element_bytes, u32 count, bool is_indivisible);
Handlers store_handlers(u32 element_bytes, u32 count, bool is_indivisible);

}  // namespace warpgauge::emulator
