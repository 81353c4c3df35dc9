#pragma once

#include "tracer/call_table.hpp"

namespace warpgauge::tracer {

// The three ways to launch a kernel, as one.
struct Launch {
  CUfunction function;  // the runtime passes a CUkernel here
  LaunchShape shape;
  CUstream stream;
  void** arguments;  // a pointer to each,
  void** extra;      // or a list that names one packed buffer
  bool cooperative;
};

Launch plain_launch(const Arguments& arguments);
Launch extended_launch(const Arguments& arguments);
Launch cooperative_launch(const Arguments& arguments);

void launch_begins(const Launch& launch, const char* kernel, OpenCall& open);
void launch_returns(const Launch& launch, bool failed, OpenCall& open);

template <Launch (*Read)(const Arguments&)>
void before_launch(const Arguments& arguments, OpenCall& open) {
  launch_begins(Read(arguments), arguments.data.symbolName, open);
}

template <Launch (*Read)(const Arguments&)>
void after_launch(const Arguments& arguments, OpenCall& open) {
  if (open.milestone || arguments.status() != 0) launch_returns(Read(arguments), arguments.status() != 0, open);
}

// CUDA 12's runtime refuses some shapes itself, and the driver never hears of them.
void after_runtime_launch(const Arguments& arguments, OpenCall& open);
void after_extended_runtime_launch(const Arguments& arguments, OpenCall& open);

void before_graph_launch(const Arguments& arguments, OpenCall& open);

// CUPTI's records leave this out.
std::uint32_t local_bytes_of(events::TextId kernel);

}  // namespace warpgauge::tracer
