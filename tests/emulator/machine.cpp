#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::uint64_t largest_allocation = 1 << 26, gap = 4096;

}  // namespace

std::string kernel_with(std::string_view body, std::string_view before) {
  return fmt::format(R"({}{}
.visible .entry test(.param .u64 in, .param .u64 out) {{
  .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %id; .reg .f32 %f<8>; .reg .b64 %rd<16>, %in, %out, %mine;
  ld.param.u64 %in, [in]; ld.param.u64 %out, [out];
  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %id, %tid.x; mad.lo.u32 %id, %r0, %r1, %id;
  mul.wide.u32 %mine, %id, 4; add.u64 %mine, %out, %mine;
{}
}})",
                     ptx_header, before, body);
}

void Machine::load(const std::vector<std::string>& modules, VectorTarget target) {
  std::vector<ptx::Module> parsed;
  parsed.reserve(modules.size());
  for (const std::string& text : modules) parsed.push_back(ptx::parse(text));
  const auto place = [&](const ptx::Module&, const ptx::Variable& variable) { return allocate(variable.size); };
  program_ = std::make_unique<Program>(std::move(parsed), place, target);
  program_->write_initial_values(*this);
}

LaunchResult Machine::run(std::string_view kernel, const LaunchShape& shape,
                          const std::vector<std::uint64_t>& arguments) {
  const Kernel& decoded = program_->kernel(kernel);
  std::vector<std::byte> bytes(decoded.function->parameter_bytes);
  for (std::size_t i = 0; i < std::min<std::size_t>(arguments.size(), decoded.function->parameter_count); ++i) {
    const ptx::Variable& parameter = decoded.function->variables[i];
    std::copy_n(reinterpret_cast<const std::byte*>(&arguments[i]), std::min(parameter.size, sizeof(std::uint64_t)),
                bytes.data() + parameter.offset);
  }
  return launch(decoded, shape, bytes, *this, *this, options);
}

LaunchResult Machine::run_body(std::string_view body, const LaunchShape& shape, const std::vector<std::uint32_t>& input,
                               std::string_view before) {
  load({kernel_with(body, before)});
  output_ = allocate(shape.grid.volume() * shape.block.volume() * sizeof(std::uint32_t));
  return run("test", shape, {upload(input), output_});
}

std::optional<Region> Machine::nearest(Address address) {
  const std::scoped_lock lock(mutex_);
  auto found = allocations_.upper_bound(address + gap / 2);
  if (found == allocations_.begin()) return std::nullopt;
  --found;
  return Region{found->first, found->second.size(), found->second.data()};
}

std::optional<Region> Machine::find(Address address) {
  const std::optional<Region> region = nearest(address);
  return region && region->holds(address, 1) ? region : std::nullopt;
}

void Machine::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  printed += text;
}

Address Machine::allocate(std::uint64_t bytes) {
  if (bytes > largest_allocation) return 0;
  const std::scoped_lock lock(mutex_);
  const Address address = next_address_;
  allocations_[address].resize(bytes);
  next_address_ += ptx::align_up(bytes, gap) + gap;
  return address;
}

void Machine::release(Address address) {
  const std::scoped_lock lock(mutex_);
  released.push_back(address);
}

}  // namespace warpgauge::emulator
