#include "tracer/sampler_client.hpp"

#include <mutex>
#include <utility>

#include "events/channel.hpp"
#include "events/settings.hpp"
#include "tracer/activity.hpp"
#include "tracer/devices.hpp"
#include "tracer/images.hpp"
#include "tracer/own_work.hpp"
#include "tracer/streams.hpp"

namespace warpgauge::tracer {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using events::Answer;
using Kind = events::Question::Kind;

// All from the start of the pause.
constexpr auto longest_wait_for_gpu = 50ms, sampler_deadline = 90ms, last_deadline = 150ms;

struct Connection {
  std::mutex mutex;
  std::optional<events::Channel> channel;
};

// Answers the sampler's questions about one launch.
class Informant {
 public:
  Informant(const Launch& launch, const Image& image) : launch_(launch), image_(image) {}
  Informant(const Informant&) = delete;
  Informant& operator=(const Informant&) = delete;
  ~Informant() {
    if (stream_ != nullptr) driver().cuStreamDestroy(stream_);
  }

  // `bytes` holds what came with the question, and then what goes with the answer.
  Answer answer(const events::Question& question, std::string& bytes) {
    const std::string given = std::exchange(bytes, "");
    switch (question.kind) {
      case Kind::code: bytes = image_.code(); return {true};
      case Kind::argument: return argument(question, bytes);
      case Kind::symbol: return {true, image_.address_of(given)};
      case Kind::allocation: return allocation(question.address);
      default: return memory(question, bytes);
    }
  }

 private:
  Answer argument(const events::Question& question, std::string& bytes) const {
    const void* value = launch_.arguments != nullptr ? launch_.arguments[question.index] : nullptr;
    for (void** entry = launch_.extra; entry != nullptr && *entry != CU_LAUNCH_PARAM_END; entry += 2) {
      if (*entry == CU_LAUNCH_PARAM_BUFFER_POINTER) value = static_cast<const char*>(entry[1]) + question.address;
    }
    if (value != nullptr) bytes.assign(static_cast<const char*>(value), question.size);
    return {value != nullptr};
  }

  static Answer allocation(CUdeviceptr address) {
    CUdeviceptr base = 0;
    std::size_t size = 0;
    const bool found = driver().cuMemGetAddressRange(&base, &size, address) == CUDA_SUCCESS;
    return {found, base, size};
  }

  // On a stream of its own, so that it neither waits for the program's work nor shows among it.
  Answer memory(const events::Question& question, std::string& bytes) {
    if (stream_ == nullptr && driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS) {
      ignore_stream(stream_);
    }
    bytes.resize(question.size);
    const auto host = reinterpret_cast<CUdeviceptr>(bytes.data());
    return {stream_ != nullptr &&
            driver().cuMemcpyAsync(host, question.address, question.size, stream_) == CUDA_SUCCESS &&
            driver().cuStreamSynchronize(stream_) == CUDA_SUCCESS};
  }

  const Launch& launch_;
  const Image& image_;
  CUstream stream_ = nullptr;
};

// Never a blocking wait: the work in flight may itself be waiting for this thread.
bool wait_for_idle_gpu(Clock::time_point deadline) {
  while (!gpu_is_idle()) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

events::SampleRequest request_for(const Launch& launch, const Image& image, std::uint64_t number,
                                  Clock::time_point start) {
  const std::uint32_t device = current_device();
  return {
      .image = image.id,
      .launch = number,
      .shape = launch.shape,
      .cooperative = launch.cooperative,
      .compute_capability = compute_capability(device),
      .multiprocessors = static_cast<std::uint32_t>(device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)),
      .deadline = start + sampler_deadline};
}

// Leaves the report in `bytes`, and returns its kind.
std::optional<Kind> converse(events::Channel& channel, Informant& informant, std::string& bytes) {
  for (events::Question question{}; channel.receive(question, bytes);) {
    if (question.kind == Kind::report || question.kind == Kind::refusal) return question.kind;
    const Answer answer = informant.answer(question, bytes);
    if (Clock::now() > *channel.deadline || !channel.send(answer, bytes)) break;
  }
  return std::nullopt;
}

}  // namespace

SampleOutcome sample(const Launch& launch, const char* name, std::uint64_t launch_number, events::Call& call) {
  const events::KernelReport report{call.kernel, launch.shape};
  const auto give_up = [&](SampleOutcome outcome, const char* reason) {
    probe::send(report, std::string(R"({"why_no_profile": ")") + reason + "\"}");
    return outcome;
  };
  const std::shared_ptr<const Image> image = image_of(launch.function);
  if (image == nullptr) return give_up(SampleOutcome::refused, "its code was not loaded from memory");
  if (image->wrapper != nullptr && probe::in_library(image->wrapper)) {
    return give_up(SampleOutcome::refused, "it is a library's");
  }

  auto& connection = lasting<Connection>();
  const std::unique_lock lock(connection.mutex, std::try_to_lock);
  const Clock::time_point start = Clock::now();
  if (!lock || !wait_for_idle_gpu(start + longest_wait_for_gpu)) {
    return give_up(SampleOutcome::missed, "earlier work was still running at each attempt to sample it");
  }

  const HiddenWork hidden;
  call.site = probe::call_site(true);  // here it is hidden too
  if (!connection.channel) {
    connection.channel.emplace(
        events::connect_to(std::string(std::getenv(events::folder_variable)) + "/" + events::sampler_socket));
  }
  connection.channel->deadline = start + last_deadline;
  Informant informant(launch, *image);
  std::string bytes;
  const bool asked = connection.channel->send(request_for(launch, *image, launch_number, start), name);
  const std::optional<Kind> ending = asked ? converse(*connection.channel, informant, bytes) : std::nullopt;
  if (!ending) {
    connection.channel.reset();
    return give_up(SampleOutcome::missed, "the sampler did not finish within its tenth of a second");
  }
  probe::send(report, bytes);
  return ending == Kind::refusal ? SampleOutcome::refused : SampleOutcome::sampled;
}

}  // namespace warpgauge::tracer
