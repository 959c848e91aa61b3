#include "kernels/runtime/cache.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/file_descriptor.hpp"

namespace spillway {
namespace {

using Path = std::filesystem::path;

constexpr std::size_t checksum_digits = 16;

std::string checksum(std::string_view bytes) {
  return fmt::format("{:0{}x}", std::hash<std::string_view>()(bytes), checksum_digits);
}

std::string entry_name(const std::string& key) {
  return checksum(key) + ".kernel";
}

/// An entry is code that this user will run, so nobody else may have written it.
bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<Path> folder_in_environment(const char* name, const Path& within) {
  const char* value = std::getenv(name);
  return value != nullptr && value[0] == '/' ? std::optional(value / within) : std::nullopt;
}

bool takes_entries(const Path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  struct stat status {};
  return (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) &&
         lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status) &&
         access(folder.c_str(), W_OK) == 0;
}

/// The usual folder, and the one that stands in where that cannot be written.
std::vector<Path> cache_candidates() {
  std::vector<Path> folders;
  if (const auto chosen = folder_in_environment("XDG_CACHE_HOME", "spillway")) {
    folders.push_back(*chosen);
  } else if (const auto usual = folder_in_environment("HOME", ".cache/spillway")) {
    folders.push_back(*usual);
  }
  const Path own = fmt::format("spillway-cache-{}", geteuid());
  folders.push_back(folder_in_environment("TMPDIR", own).value_or("/tmp" / own));
  return folders;
}

/// An entry is a checksum of the rest, the whole key, and the code.
std::optional<std::string> read_entry(const Path& path, const std::string& key) {
  constexpr Index most_bytes = Index{1} << 28;
  try {
    const FileDescriptor file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat status {};
    if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status) ||
        status.st_size > most_bytes || status.st_size < std::ssize(key) + Index{checksum_digits}) {
      return std::nullopt;
    }
    std::string bytes(status.st_size, '\0');
    file.read_at(0, std::as_writable_bytes(std::span(bytes)));
    const std::string_view rest = std::string_view(bytes).substr(checksum_digits);
    if (rest.starts_with(key) && bytes.starts_with(checksum(rest))) {
      return std::string(rest.substr(key.size()));
    }
  } catch (const RunError&) {
    // An entry that cannot be read is made again.
  }
  return std::nullopt;
}

std::optional<std::string> find_entry(const std::string& key) {
  for (const Path& folder : cache_candidates()) {
    std::optional<std::string> code = read_entry(folder / entry_name(key), key);
    if (code || takes_entries(folder)) {
      return code;
    }
  }
  return std::nullopt;
}

void remove_oldest_entries(const Path& folder) {
  constexpr std::size_t most_entries = 1000;
  std::vector<std::pair<std::filesystem::file_time_type, Path>> entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".kernel") {
      entries.emplace_back(entry.last_write_time(), entry.path());
    }
  }
  std::ranges::sort(entries, std::greater());
  for (; entries.size() > most_entries; entries.pop_back()) {
    std::filesystem::remove(entries.back().second);
  }
}

void write_entry(const Path& folder, const std::string& key, const std::string& code) {
  // Processes on other machines may have this one's number.
  const Path pending = folder / entry_name(key + std::to_string(std::random_device()()));
  try {
    {
      FileDescriptor file(pending, O_WRONLY | O_CREAT | O_EXCL);
      std::filesystem::permissions(pending, std::filesystem::perms(S_IRUSR | S_IWUSR));
      file.append(checksum(key + code) + key + code);
    }
    std::filesystem::rename(pending, folder / entry_name(key));
    remove_oldest_entries(folder);
  } catch (const std::runtime_error&) {
    std::error_code ignored;  // With a full disk, the next run compiles it again.
    std::filesystem::remove(pending, ignored);
  }
}

/// Lets one of the jobs that start together compile, while the others wait. It only saves work, so
/// a file system with no locks, or a holder that hangs, delays nobody for long.
class CompilingTurn {
 public:
  CompilingTurn(const Path& folder, const std::string& key) {
    using namespace std::chrono_literals;
    try {
      // Keys share a few hundred locks, so that none ever has to be removed.
      lock_.emplace(folder / (checksum(key).substr(0, 2) + ".lock"), O_RDWR | O_CREAT | O_NOFOLLOW);
    } catch (const RunError&) {
      return;
    }
    const auto end = std::chrono::steady_clock::now() + 30s;
    while (flock(lock_->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           std::chrono::steady_clock::now() < end) {
      std::this_thread::sleep_for(20ms);
    }
  }

 private:
  std::optional<FileDescriptor> lock_;
};

}  // namespace

std::optional<Path> cache_folder() {
  const std::vector<Path> folders = cache_candidates();
  const auto found = std::ranges::find_if(folders, takes_entries);
  return found == folders.end() ? std::nullopt : std::optional(*found);
}

bool is_cached(const std::string& key) {
  return find_entry(key).has_value();
}

bool load_or_compile(const std::string& key, const std::function<std::string()>& compile,
                     const std::function<void(const std::string& code)>& load) {
  const auto load_entry = [&] {
    const std::optional<std::string> code = find_entry(key);
    try {
      if (code) {
        load(*code);
      }
      return code.has_value();
    } catch (const RunError&) {
      return false;  // A machine with newer libraries may share this home.
    }
  };
  if (load_entry()) {
    return false;
  }
  const std::optional<Path> folder = cache_folder();
  std::optional<CompilingTurn> turn;
  if (folder) {
    turn.emplace(*folder, key);
    if (load_entry()) {
      return false;
    }
  }
  const std::string code = compile();
  load(code);
  if (folder) {
    write_entry(*folder, key, code);
  }
  return true;
}

}  // namespace spillway
