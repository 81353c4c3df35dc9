// NVTX hands its calls to the library that NVTX_INJECTION64_PATH names. That works with or without a GPU.

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cstring>

#include "probe/clocks.hpp"

namespace warpgauge::probe {
namespace {

constexpr std::size_t max_name = 200;

std::string text_of(const char* text) { return text != nullptr ? std::string(text, strnlen(text, max_name)) : ""; }

// Only the ASCII of a wide string survives: the program's locale is not ours to rely on.
std::string text_of(const wchar_t* text) {
  std::string narrow;
  for (; text != nullptr && *text != 0 && narrow.size() < max_name; ++text) {
    narrow += *text > 0 && *text < 128 ? static_cast<char>(*text) : '?';
  }
  return narrow;
}

std::string text_of(const nvtxEventAttributes_t* attributes) {
  if (attributes == nullptr) return "";
  switch (attributes->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return text_of(attributes->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return text_of(attributes->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return text_of(reinterpret_cast<const char*>(attributes->message.registered));
    default: return "";
  }
}

void send_range(nvtxRangeId_t id, bool opens, std::string_view name = {}) {
  send(events::Range{now(), thread_id(), id, opens, emulating() ? 0 : wall_lag()}, name);
}

thread_local int depth = 0;

template <class Name>
int push(Name name) {
  send_range(0, true, text_of(name));
  return depth++;
}

int pop() {
  if (depth == 0) return -1;
  send_range(0, false);
  return --depth;
}

std::atomic<nvtxRangeId_t> last_range = 0;

template <class Name>
nvtxRangeId_t start(Name name) {
  const nvtxRangeId_t id = ++last_range;
  send_range(id, true, text_of(name));
  return id;
}

void end(nvtxRangeId_t id) {
  if (id != 0) send_range(id, false);
}

// A handle is the text itself, which must last as long as the process.
template <class Text>
char* keep(Text text) {
  return strdup(text_of(text).c_str());
}

class Table {
 public:
  Table(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    if (callbacks.GetModuleFunctionTable(module, &slots_, &size_) == 0) size_ = 0;
  }

  template <class Function>
  void set(unsigned slot, Function* function) const {
    if (slot <= size_ && slots_[slot] != nullptr) *slots_[slot] = reinterpret_cast<NvtxFunctionPointer>(function);
  }

 private:
  NvtxFunctionTable slots_ = nullptr;
  unsigned size_ = 0;
};

}  // namespace

PROBE_EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  using Attributes = const nvtxEventAttributes_t*;
  using Domain = nvtxDomainHandle_t;
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr) return 0;

  const Table core(*callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_RangePushA, push<const char*>);
  core.set(NVTX_CBID_CORE_RangePushW, push<const wchar_t*>);
  core.set(NVTX_CBID_CORE_RangePushEx, push<Attributes>);
  core.set(NVTX_CBID_CORE_RangePop, pop);
  core.set(NVTX_CBID_CORE_RangeStartA, start<const char*>);
  core.set(NVTX_CBID_CORE_RangeStartW, start<const wchar_t*>);
  core.set(NVTX_CBID_CORE_RangeStartEx, start<Attributes>);
  core.set(NVTX_CBID_CORE_RangeEnd, end);

  const Table domains(*callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, keep<const char*>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, keep<const wchar_t*>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, +[](Domain, const char* text) { return keep(text); });
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, +[](Domain, const wchar_t* text) { return keep(text); });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, +[](Domain, Attributes name) { return push(name); });
  domains.set(NVTX_CBID_CORE2_DomainRangePop, +[](Domain) { return pop(); });
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, +[](Domain, Attributes name) { return start(name); });
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, +[](Domain, nvtxRangeId_t id) { end(id); });
  return 1;
}

}  // namespace warpgauge::probe
