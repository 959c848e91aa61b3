#include "io/output/output_folder.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>

#include <fmt/format.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

std::optional<Index> step_in(const std::string& name, output_names::Numbered kind) {
  Index step = 0;
  std::from_chars(name.data() + name.find('_') + 1, name.data() + name.size(), step);
  return step >= 0 && kind(step) == name ? std::optional(step) : std::nullopt;
}

std::optional<Index> step_in(const std::string& name) {
  const std::optional<Index> step = step_in(name, output_names::snapshot);
  return step ? step : step_in(name, output_names::checkpoint);
}

/// The name of the HDF5 file that an XDMF file describes alone; any other as it is.
std::string described_by(const std::string& name) {
  return name.ends_with(".xdmf") ? fs::path(name).replace_extension(".h5").string() : name;
}

bool is_of_an_axis(const std::string& name) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return described_by(name) == output_names::final_along(axis);
  });
}

}  // namespace

std::string output_names::final_along(int axis) {
  return fmt::format("final_{}.h5", axis_names[axis]);
}

std::string output_names::snapshot(Index step) {
  return fmt::format("fields_{:06}.h5", step);
}

std::string output_names::checkpoint(Index step) {
  return fmt::format("checkpoint_{:06}.h5", step);
}

fs::path nearest_existing(const fs::path& path) {
  fs::path existing = fs::absolute(path);
  for (std::error_code error; !fs::exists(fs::symlink_status(existing, error));) {
    if (error == std::errc::filename_too_long) {
      throw InputError(fmt::format("{}: {}; choose a shorter one", path.string(), error.message()));
    }
    existing = existing.parent_path();
  }
  return existing;
}

void check_creatable(const fs::path& path) {
  const fs::path folder = nearest_existing((fs::absolute(path) / "").parent_path().parent_path());
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    throw InputError(fmt::format("{} is not a folder; choose another place", folder.string()));
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("cannot write in {}: {}; choose another place", folder.string(),
                                 std::strerror(errno)));
  }
}

bool OutputFolder::is_output_name(std::string name) {
  if (name.ends_with(pending_suffix)) {
    name.resize(name.size() - pending_suffix.size());
  }
  using namespace output_names;
  const std::array fixed{final_field, series,       receivers, gather_segy, gather_picture,
                         peak_field,  peak_picture, history,   preview,     summary};
  return step_in(name) || is_of_an_axis(name) || std::ranges::count(fixed, name) > 0 ||
         described_by(name) == final_field || described_by(name) == peak_field;
}

std::vector<fs::path> OutputFolder::earlier_files() const {
  std::vector<fs::path> files;
  if (fs::is_directory(path_)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
      if (is_output_name(entry.path().filename())) {
        files.push_back(entry.path());
      }
    }
  }
  return files;
}

void OutputFolder::check(const std::vector<fs::path>& inputs) {
  check_creatable(path_ / output_names::summary);
  for (const fs::path& file : earlier_files()) {
    if (fs::is_directory(file)) {
      throw InputError(fmt::format(
          "{} is a folder, but the run writes a file of that name; move it", file.string()));
    }
    for (const fs::path& input : inputs) {
      if (std::error_code missing; fs::equivalent(file, input, missing)) {
        throw InputError(fmt::format(
            "the run would replace its own input {}; choose another folder, or move the file",
            input.string()));
      }
    }
  }
  if (fs::is_directory(path_)) {
    lock();
  }
}

Index OutputFolder::free_bytes() const {
  std::uintmax_t bytes = fs::space(nearest_existing(path_)).available;
  for (const fs::path& file : earlier_files()) {
    bytes += fs::is_regular_file(fs::symlink_status(file)) ? fs::file_size(file) : 0;
  }
  return static_cast<Index>(std::min<std::uintmax_t>(bytes, std::numeric_limits<Index>::max()));
}

void OutputFolder::claim(std::optional<Index> resumed_step) {
  fs::create_directories(path_);
  lock();
  claimed_ = true;
  const auto stays = [&](std::optional<Index> step) {
    return step && resumed_step && *step <= *resumed_step;
  };
  // The summary and checkpoints go first: they must never vouch for a folder that is half cleared.
  fs::remove(path_ / output_names::summary);
  for (const Index step : steps_of(output_names::checkpoint)) {
    if (!stays(step)) {
      fs::remove(path_ / output_names::checkpoint(step));
    }
  }
  for (const fs::path& file : earlier_files()) {
    if (!stays(step_in(file.filename())) && !(resumed_step && is_of_an_axis(file.filename()))) {
      fs::remove(file);
    }
  }
}

std::vector<Index> OutputFolder::steps_of(output_names::Numbered kind) const {
  std::vector<Index> steps;
  for (const fs::path& file : earlier_files()) {
    if (const std::optional<Index> step = step_in(file.filename(), kind)) {
      steps.push_back(*step);
    }
  }
  std::sort(steps.begin(), steps.end());
  return steps;
}

void OutputFolder::lock() {
  if (!lock_) {
    lock_.emplace(path_);
  }
}

}  // namespace spillway
