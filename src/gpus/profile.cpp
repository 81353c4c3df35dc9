#include "gpus/profile.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using Json = nlohmann::ordered_json;

const Json& member(const Json& object, const char* name) {
  if (!object.contains(name)) throw Error("it has no \"{}\"", name);
  return object[name];
}

double number(const Json& object, const char* name, double least, double most) {
  const Json& value = member(object, name);
  if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
    throw Error("\"{}\" is not a number from {:g} to {:g}", name, least, most);
  }
  return value.get<double>();
}

std::string text(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_string()) throw Error("\"{}\" is not text", name);
  return printable(value.get<std::string>());
}

Measurements read_measurements(const Json& object) {
  constexpr Seconds longest = 1000;
  constexpr double slowest = 1e5, fastest = 1e17;
  Measurements measured;
  for (const Quantity& quantity : quantities) {
    const bool is_time = quantity.unit == Unit::seconds;
    measured.*quantity.member = number(object, quantity.name, is_time ? 0 : slowest, is_time ? longest : fastest);
  }
  return measured;
}

Gpu read_gpu(const Json& object) {
  return {.name = text(object, "name"),
          .architecture = {static_cast<int>(number(object, "compute_capability", 10, 300))},
          .multiprocessors = static_cast<std::uint32_t>(number(object, "multiprocessors", 1, 1000)),
          .clock_hz = number(object, "clock_hz", 1e8, 1e10),
          .memory_bytes = static_cast<std::uint64_t>(number(object, "memory_bytes", 1e7, 1e13)),
          .l2_bytes = static_cast<std::uint64_t>(number(object, "l2_bytes", 0, 1e10)),
          .bandwidth = number(object, "bandwidth", 0, 1e14),
          .measured = read_measurements(member(object, "measured"))};
}

Profile read_profile(const Json& object) {
  const Json &gpu = member(object, "gpu"), &cpu = member(object, "cpu");
  return {text(object, "created"),
          gpu.is_null() ? std::nullopt : std::optional(read_gpu(gpu)),
          {text(cpu, "name"), static_cast<std::uint32_t>(number(cpu, "threads", 1, 1e6)),
           number(cpu, "bandwidth", 1, 1e15), number(cpu, "fp32_flops", 1, 1e17)}};
}

Json write_gpu(const Gpu& gpu) {
  Json measured;
  for (const Quantity& quantity : quantities) {
    // More digits would be noise.
    measured[quantity.name] = std::stod(fmt::format("{:.4g}", gpu.measured.value().*quantity.member));
  }
  return {{"name", gpu.name},
          {"compute_capability", gpu.architecture.compute_capability},
          {"multiprocessors", gpu.multiprocessors},
          {"clock_hz", gpu.clock_hz},
          {"memory_bytes", gpu.memory_bytes},
          {"l2_bytes", gpu.l2_bytes},
          {"bandwidth", gpu.bandwidth},
          {"measured", measured}};
}

}  // namespace

std::string to_json(const Profile& profile) {
  const CpuSpeed& cpu = profile.cpu;
  const Json object = {{"format", profile_format},
                       {"created", profile.created},
                       {"gpu", profile.gpu ? write_gpu(*profile.gpu) : Json()},
                       {"cpu",
                        {{"name", cpu.name},
                         {"threads", cpu.threads},
                         {"bandwidth", std::round(cpu.bandwidth)},
                         {"fp32_flops", std::round(cpu.fp32_flops)}}}};
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Profile profile_from_json(std::string_view text, const std::string& source) {
  double format = 0;
  try {
    const Json object = Json::parse(text, nullptr, false);
    if (object.is_discarded()) throw Error("it is not JSON, or it is cut short");
    format = number(object, "format", 1, 1e6);
    if (format <= profile_format) return read_profile(object);
  } catch (const Error& error) {
    throw Error("{}: this is not a whole profile: {}; remove it, or copy it again", source, error.what());
  }
  throw Error("{}: this profile has format {}, and this warpgauge reads up to {}; remove it, or use a newer warpgauge",
              source, format, profile_format);
}

}  // namespace warpgauge
