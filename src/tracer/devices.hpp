#pragma once

#include "tracer/libraries.hpp"

namespace warpgauge::tracer {

// Describes every visible card to the parent, once.
void send_devices();

std::uint32_t current_device();

int device_attribute(std::uint32_t device, CUdevice_attribute attribute);
int compute_capability(std::uint32_t device);

}  // namespace warpgauge::tracer
