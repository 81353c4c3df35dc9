#pragma once

// The driver and CUPTI, as found in the process. Neither is linked.

#include <cupti.h>
#include <dlfcn.h>

#include <string>

namespace warpgauge::tracer {

// Binds a member to the library's function of the same name, after the headers' macros have added any version suffix.
#define TRACER_SYMBOL_NAME(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared
#define TRACER_FUNCTION(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(library, TRACER_SYMBOL_NAME(name)))
// NOLINTEND(bugprone-macro-parentheses)

struct Driver {
  void* library;
  TRACER_FUNCTION(cuCtxGetDevice);
  TRACER_FUNCTION(cuDeviceGetAttribute);
  TRACER_FUNCTION(cuDeviceGetCount);
  TRACER_FUNCTION(cuDeviceGetName);
  TRACER_FUNCTION(cuDeviceGetUuid);
  TRACER_FUNCTION(cuDeviceTotalMem);
  TRACER_FUNCTION(cuDriverGetVersion);
  TRACER_FUNCTION(cuFuncGetAttribute);
  TRACER_FUNCTION(cuGetErrorName);
  TRACER_FUNCTION(cuKernelGetAttribute);
  TRACER_FUNCTION(cuLibraryGetGlobal);
  TRACER_FUNCTION(cuMemGetAddressRange);
  TRACER_FUNCTION(cuMemcpyAsync);
  TRACER_FUNCTION(cuModuleGetGlobal);
  TRACER_FUNCTION(cuStreamCreate);
  TRACER_FUNCTION(cuStreamDestroy);
  TRACER_FUNCTION(cuStreamIsCapturing);
  TRACER_FUNCTION(cuStreamQuery);
  TRACER_FUNCTION(cuStreamSynchronize);
};

struct Cupti {
  void* library;
  TRACER_FUNCTION(cuptiActivityDisable);
  TRACER_FUNCTION(cuptiActivityEnable);
  TRACER_FUNCTION(cuptiActivityFlushAll);
  TRACER_FUNCTION(cuptiActivityGetNextRecord);
  TRACER_FUNCTION(cuptiActivityGetNumDroppedRecords);
  TRACER_FUNCTION(cuptiActivityRegisterCallbacks);
  TRACER_FUNCTION(cuptiActivityRegisterTimestampCallback);
  TRACER_FUNCTION(cuptiActivitySetAttribute);
  TRACER_FUNCTION(cuptiEnableAllDomains);
  TRACER_FUNCTION(cuptiEnableCallback);
  TRACER_FUNCTION(cuptiGetCallbackName);
  TRACER_FUNCTION(cuptiGetResultString);
  TRACER_FUNCTION(cuptiGetStreamId);
  TRACER_FUNCTION(cuptiGetVersion);
  TRACER_FUNCTION(cuptiSetThreadIdType);
  TRACER_FUNCTION(cuptiSubscribe);
};

const Driver& driver();
int driver_version();

// The copy that the program has loaded, or else one that suits the driver. Throws std::runtime_error if there is none.
const Cupti& cupti();
int cupti_version();

// Throws std::runtime_error, naming the cause, unless CUPTI succeeded.
void check(CUptiResult result, const char* action);

}  // namespace warpgauge::tracer
