#include "io/output/ownership.hpp"

#include <fstream>
#include <regex>

#include <nlohmann/json.hpp>

#include "io/hdf5.hpp"
#include "io/output/canvas.hpp"
#include "io/output/model_sections.hpp"
#include "io/output/output_names.hpp"
#include "io/output/pending_file.hpp"
#include "io/output/xdmf.hpp"
#include "io/segy/gather.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

/// Opening a pipe would wait for its writer.
bool is_ordinary(const fs::path& file) {
  std::error_code absent;
  return fs::is_regular_file(file, absent);
}

std::string first_bytes(const fs::path& file) {
  std::string bytes(512, '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

/// A damaged checkpoint has only its first bytes, or the summary, to speak for it.
bool is_damaged_checkpoint(const fs::path& file) {
  constexpr std::string_view checksummed_hdf5 = "\x89HDF\r\n\x1a\n\x02";
  const std::string name = file.filename();
  return (output_names::step_in(name, output_names::checkpoint) || output_names::shots_in(name)) &&
         (first_bytes(file).starts_with(checksummed_hdf5) ||
          earlier_run(file.parent_path()).value_or(EarlierRun{}).checkpoint == name);
}

bool is_own_hdf5(const fs::path& path) try {
  const hdf5::File file = hdf5::File::open(path);
  const std::string name = path.filename();
  if (!file.has("spillway_version") || !file.has("deck")) {
    return false;
  }
  // A user may have kept one output under the name of another, such as fields_20240115.h5.
  if (const std::optional<Index> step = output_names::step_in(name)) {
    return file.number("step") == static_cast<double>(*step);
  }
  const auto suits_name = [&](const std::string& dataset) {
    if (name == output_names::gradient || output_names::shots_in(name)) {
      return dataset == (name == output_names::gradient ? "/velocity" : "/gradient");
    }
    if (name == output_names::peak_field || name == output_names::receivers) {
      return dataset.starts_with(name == output_names::receivers ? "/positions" : "/peak_");
    }
    if (name == output_names::statistics) {
      return file.open_dataset(dataset).has("origin");
    }
    if (dataset == "/pressure" || dataset.starts_with("/velocity_")) {
      // Other equations have these fields too, but only a flow's time counts its iterations.
      return name == output_names::final_field || file.number("time") == file.number("step");
    }
    return name == output_names::final_field || dataset == "/potential" ||
           dataset.starts_with("/flux_");
  };
  return std::ranges::any_of(file.dataset_names(), suits_name);
} catch (const RunError&) {
  return is_damaged_checkpoint(path);
}

bool is_own_history(const fs::path& file) {
  const std::string start = first_bytes(file);
  if (file.filename() == output_names::probe_table) {
    return start.starts_with(output_names::probe_table_start);
  }
  constexpr std::array headings{"step,time,min,max,mean,energy\n",
                                "step,time,min,max,mean,energy,source_flow,",
                                "step,time,min,max,mean,flux_imbalance,change,source_flow,",
                                "step,time,min,max,rms\n",
                                "shot,x,y,z,traces",
                                "step,time,min,max,mean,mass,free_energy\n",
                                "step,time,axis,effective_conductivity,flux_imbalance,change\n",
                                "step,time,axis,permeability,flux_imbalance,change\n"};
  static const std::regex by_field(R"(^step,time,(\w+)_min,\1_max,\1_mean,\1_rms[,\n])");
  return std::regex_search(start, by_field) ||
         std::ranges::any_of(headings, [&](const char* line) { return start.starts_with(line); });
}

}  // namespace

std::optional<EarlierRun> earlier_run(const fs::path& folder) {
  using nlohmann::json;
  const fs::path path = folder / output_names::summary;
  if (!is_ordinary(path)) {
    return std::nullopt;
  }
  const json summary = json::parse(std::ifstream(path), nullptr, false);
  if (!summary.contains("spillway_version") || !summary.contains("performance")) {
    return std::nullopt;
  }
  const auto text = [&](const char* key) {
    return summary.contains(key) && summary[key].is_string() ? summary[key].get<std::string>() : "";
  };
  return EarlierRun{text("status") == "done", fs::path(text("trace")).filename(),
                    text("checkpoint")};
}

bool is_own_output(const fs::path& file) {
  // No run makes links, but a user may link to a checkpoint in order to resume it.
  if (!is_ordinary(file) ||
      (fs::is_symlink(file) && !output_names::step_in(file.filename(), output_names::checkpoint))) {
    return false;
  }
  const fs::path extension = file.extension();
  if (extension == pending_suffix || fs::is_empty(file)) {
    return true;
  }
  if (extension == ".h5") {
    return is_own_hdf5(file);
  }
  if (extension == ".png") {
    return Canvas::drew(file);
  }
  if (extension == ".sgy") {
    return is_own_gather(file);
  }
  if (file.filename() == output_names::model_sections) {
    return first_bytes(file).starts_with(model_sections_opening);
  }
  if (extension == ".xdmf") {
    return opens_xdmf_series(first_bytes(file));
  }
  return extension == ".csv" ? is_own_history(file) : earlier_run(file.parent_path()).has_value();
}

bool is_own_trace(const fs::path& file) {
  return is_ordinary(file) &&
         (fs::is_empty(file) ||
          first_bytes(file).starts_with(std::string(trace_opening) + "\n{\"args\":{\"name\":"));
}

}  // namespace spillway
