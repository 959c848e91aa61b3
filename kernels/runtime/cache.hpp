#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

// Compiled kernels, kept from run to run in a folder that only this user can write in. Many
// processes may use it at once, and no fault in it is an error.
namespace spillway {

/// Where new entries go, if any folder will take them.
std::optional<std::filesystem::path> cache_folder();

bool is_cached(const std::string& key);

/// Calls `load` with the code that is kept for `key`. If there is none, or `load` throws RunError
/// for it, the code comes from `compile`. Returns whether it did.
bool load_or_compile(const std::string& key, const std::function<std::string()>& compile,
                     const std::function<void(const std::string& code)>& load);

}  // namespace spillway
