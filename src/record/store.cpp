#include "record/store.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "record/json.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

fs::path store_folder() { return data_folder() / "records"; }

// "20270102-140509-transpose.cu-4182": sorted by time, and with the process, since runs may share a second.
std::string file_stem(const Record& record) {
  std::string time = record.created, name = record.program.name.substr(0, 40);
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':' || letter == 'Z'; });
  std::ranges::replace(time, 'T', '-');
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '_'; }, '-');
  return fmt::format("{}-{}-{}", time, name, getpid());
}

}  // namespace

void prepare_store() {
  std::error_code failure;
  fs::create_directories(store_folder(), failure);
  if (failure) {
    throw Error("cannot create {}: {}; set XDG_DATA_HOME to a folder that you can write to", store_folder().string(),
                failure.message());
  }
  check_writable(store_folder() / "record.json");
}

fs::path save_record(const Record& record) {
  std::string stem = file_stem(record);
  while (fs::exists(store_folder() / (stem + ".json"))) stem += "+";  // containers repeat process numbers
  fs::path path = store_folder() / (stem + ".json");
  write_file(path, to_json(record));
  write_file(store_folder() / "last", path.filename().string());
  return path;
}

Record load_record(const std::string& name) {
  fs::path path = name;
  if (name == "last") {
    if (!fs::exists(store_folder() / name)) throw Error("there is no last record yet: `warpgauge run` saves one");
    path = store_folder() / read_file(store_folder() / name);
  }
  const std::string text = read_file(path);
  try {
    return record_from_json(text);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace warpgauge
