#include "record/timeline.hpp"

#include <zstd.h>

#include <memory>

#include "base/error.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 26;

[[noreturn]] void damaged() { throw Error("its timeline is damaged"); }

std::string to_base64(std::string_view bytes) {
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const auto byte = [&](std::size_t i) { return i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U; };
    text += base64_digits[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
  }
  return text.append(-text.size() % 4, '=');
}

std::string from_base64(std::string_view text) {
  std::string bytes;
  std::size_t pending = 0, bits = 0;
  for (const char letter : text.substr(0, text.find('='))) {
    const std::size_t digit = base64_digits.find(letter);
    if (digit == std::string_view::npos) damaged();
    pending = pending << 6 | digit;
    bits += 6;
    if (bits >= 8) bytes += static_cast<char>(pending >> (bits -= 8));
  }
  return bytes;
}

void put(std::string& bytes, std::uint64_t value) {
  for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
  bytes += static_cast<char>(value);
}

std::uint64_t take(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 127U} << shift;
    if (byte < 128) return value;
  }
  damaged();
}

std::string compress(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), 0);
  packed.resize(ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size()));
  return packed;
}

std::string decompress(std::string_view packed) {
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > max_unpacked_bytes) damaged();  // zstd's error values are larger still
  std::string bytes(size, 0);
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) damaged();
  return bytes;
}

}  // namespace

std::string pack_spans(const std::vector<Span>& spans) {
  std::string bytes;
  put(bytes, spans.size());
  Nanoseconds previous = 0;
  for (const Span& span : spans) put(bytes, span.lane);
  for (const Span& span : spans) put(bytes, span.label);
  for (const Span& span : spans) put(bytes, span.start - std::exchange(previous, span.start));
  for (const Span& span : spans) put(bytes, span.duration);
  for (const Span& span : spans) put(bytes, span.duration - span.busy);
  for (const Span& span : spans) put(bytes, span.count);
  return to_base64(compress(bytes));
}

std::vector<Span> unpack_spans(std::string_view text) {
  const std::string unpacked = decompress(from_base64(text));
  std::string_view bytes = unpacked;
  const std::uint64_t count = take(bytes);
  if (count > bytes.size()) damaged();
  std::vector<Span> spans(count);
  std::uint64_t start = 0;
  for (Span& span : spans) span.lane = take(bytes);
  for (Span& span : spans) span.label = take(bytes);
  for (Span& span : spans) span.start = static_cast<Nanoseconds>(start += take(bytes));
  for (Span& span : spans) span.duration = static_cast<Nanoseconds>(take(bytes));
  for (Span& span : spans) span.busy = static_cast<Nanoseconds>(span.duration - take(bytes));
  for (Span& span : spans) span.count = take(bytes);
  return spans;
}

}  // namespace warpgauge
