// Subscribes to CUPTI before CUDA starts, as another profiler would.
#include <cuda_runtime.h>
#include <cupti.h>

int main() {
  CUpti_SubscriberHandle subscriber = nullptr;
  cuptiSubscribe(&subscriber, [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {}, nullptr);
  return cudaFree(nullptr);
}
