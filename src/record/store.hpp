#pragma once

// The records in the user's data folder.

#include <filesystem>

#include "record/record.hpp"

namespace warpgauge {

// Makes the folder, and throws now if a record could not be saved in it.
void prepare_store();

// Saves the record under a new name, which it returns, and makes it `last`.
std::filesystem::path save_record(const Record& record);

// From a path, or `last` for the newest one saved.
Record load_record(const std::string& name);

}  // namespace warpgauge
