#include "io/recorded_traces.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include <fmt/ranges.h>
#include <segyio/segy.h>

#include "core/text.hpp"
#include "io/hdf5.hpp"
#include "io/output/receiver_file.hpp"
#include "io/segy/trace_headers.hpp"
#include "io/volume/refusal.hpp"

namespace spillway {
namespace {

using volume::refuse;

void check_size(const TraceFile& file) {
  if (file.count < 1 || file.length < 2) {
    refuse(file.path, "has {} trace(s) of {} sample(s); give at least one of two", file.count,
           file.length);
  }
  if (file.count > max_traces_in_file || file.length > max_recorded_samples) {
    refuse(file.path, "has over {} traces, or over {} samples in one; record fewer",
           max_traces_in_file, max_recorded_samples);
  }
}

void take_header(const segy::Traces& traces, Index trace, TraceFile& found) {
  constexpr Range dead_or_auxiliary{2, 11};
  const double unit = traces.layout.length_unit();
  const double across = unit * traces.scalar(trace, SEGY_TR_SOURCE_GROUP_SCALAR);
  const double down = unit * traces.scalar(trace, SEGY_TR_ELEV_SCALAR);
  const auto field = [&](Index position) -> double { return traces.field(trace, position); };
  found.positions.push_back({across * field(SEGY_TR_GROUP_X), across * field(SEGY_TR_GROUP_Y),
                             -down * field(SEGY_TR_RECV_GROUP_ELEV)});
  found.sources.push_back({across * field(SEGY_TR_SOURCE_X), across * field(SEGY_TR_SOURCE_Y),
                           down * (field(SEGY_TR_SOURCE_DEPTH) - field(SEGY_TR_SOURCE_SURF_ELEV))});
  found.shot_numbers.push_back(field(SEGY_TR_FIELD_RECORD));
  found.is_marked_unused.push_back(
      dead_or_auxiliary.contains(traces.field(trace, SEGY_TR_TRACE_ID, 2)));
  const double widest = std::max(found.resolution[0], across);
  found.resolution = {widest, widest, std::max(found.resolution[2], down)};
}

TraceFile open_segy_traces(const std::filesystem::path& path) {
  const volume::InputFile input(path);
  const segy::TraceLayout layout = segy::read_trace_layout(input, {.file = path});
  TraceFile found{path, layout.traces, layout.samples, 0, 1e-6 * layout.interval};
  check_size(found);
  const auto file = std::make_shared<const volume::MappedFile>(input);
  const segy::Traces traces{*file, layout};
  const auto start_of = [&](Index trace) {
    return 1e-3 * traces.field(trace, SEGY_TR_DELAY_REC_TIME, 2) *
           traces.scalar(trace, SEGY_TR_SCALAR_TRACE_HEADER);
  };
  std::optional<double> start;
  Scan scan(found.count);
  for (Index trace = 0; trace < found.count; ++trace, scan.advance(1)) {
    take_header(traces, trace, found);
    if (found.is_used(trace)) {
      const double own = start_of(trace);
      if (start && own != *start) {
        refuse(path, "has traces that start at different times; export them with one delay");
      }
      start = own;
    }
    if (constexpr Index window = 4096; (trace + 1) % window == 0) {
      file->drop_pages({layout.header_at(trace + 1 - window), layout.header_at(trace + 1)});
    }
  }
  found.start = start.value_or(start_of(0));
  found.second_time = found.start + found.interval;
  for (auto* places : {&found.positions, &found.sources}) {
    if (traces.field(0, SEGY_TR_COORD_UNITS, 2) > 1 ||
        std::ranges::count(*places, Triple<double>{}) == found.count) {
      places->clear();
    }
  }
  found.decode = [file, layout, path](Range wanted, std::span<double> samples) {
    std::vector<std::byte> bytes(layout.samples * layout.type.bytes());
    for (Index trace = wanted.begin; trace < wanted.end; ++trace) {
      if (!segy::Traces{*file, layout}.copy_samples(trace, {0, layout.samples}, bytes.data())) {
        refuse(path, "holds IBM floats that segyio cannot convert; export it as IEEE floats");
      }
      decode_samples(layout.copied_type(), bytes.data(), 0, 1,
                     samples.subspan((trace - wanted.begin) * layout.samples, layout.samples));
    }
    file->drop_pages({layout.header_at(wanted.begin), layout.header_at(wanted.end)});
  };
  return found;
}

void take_times(const std::vector<double>& times, TraceFile& found) {
  found.start = times.front();
  found.second_time = times[1];
  found.interval = (times.back() - times.front()) / static_cast<double>(found.length - 1);
  for (Index sample = 0; sample < found.length; ++sample) {
    if (!(std::abs((times[sample] - found.start) / found.interval - static_cast<double>(sample)) <
          0.05)) {
      refuse(found.path, "has uneven times, from {} s on; resample it", times[sample]);
    }
  }
}

/// The first that is not about the traces.
std::string any_traces_among(const std::vector<std::string>& names) {
  const std::array others{"/names", "/positions", "/shot", "/source_positions", "/time"};
  const auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return std::ranges::count(others, name) == 0; });
  return found == names.end() || std::ranges::count(names, "/traces") > 0 ? "/traces" : *found;
}

/// With no `dataset`, it takes any.
TraceFile open_hdf5_traces(const std::filesystem::path& path,
                           const std::optional<std::string>& dataset) {
  const auto file = std::make_shared<const hdf5::File>(hdf5::File::open(path));
  const std::vector<std::string> names = file->dataset_names();
  const auto has = [&](const std::string& one) { return std::ranges::count(names, one) > 0; };
  std::string name = dataset.value_or(any_traces_among(names));
  name.insert(0, name.starts_with('/') ? "" : "/");
  if (!has(name) || !has("/time")) {
    refuse(path,
           "needs {} and /time, as receivers.h5 has, but holds {}; name the traces in 'dataset'",
           name, fmt::join(names, ", "));
  }
  const auto open = [&](const std::string& one, const std::vector<hsize_t>& extents) {
    hdf5::Dataset opened = file->open_dataset(one);
    if (!opened.holds_numbers()) {
      refuse(path, "has a {} that does not hold real numbers; save it as floats", one);
    }
    if (opened.extents() != extents) {
      refuse(path,
             "has a {} that does not go with its traces, taken as [receiver, sample]; give [{}] "
             "numbers",
             one, fmt::join(extents, ", "));
    }
    return opened;
  };
  const auto read = [&](const std::string& one, const std::vector<hsize_t>& extents) {
    std::vector<double> values(extents.front() * (extents.size() > 1 ? extents.back() : 1));
    open(one, extents).read({std::vector<hsize_t>(extents.size()), extents}, values);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      refuse(path, "has a NaN or an infinity in {}; give finite numbers", one);
    }
    return values;
  };
  const std::vector<hsize_t> extents = file->open_dataset(name).extents();
  if (extents.size() != 2) {
    refuse(path, "has a {} of {} dimensions; give [receiver, sample]", name, extents.size());
  }
  TraceFile found{path, static_cast<Index>(extents[0]), static_cast<Index>(extents[1])};
  check_size(found);
  take_times(read("/time", {extents[1]}), found);
  for (const auto& [one, points] :
       {std::pair("/positions", &found.positions), {"/source_positions", &found.sources}}) {
    const std::vector<double> places =
        has(one) ? read(one, {extents[0], 3}) : std::vector<double>{};
    for (auto place = places.begin(); place != places.end(); place += 3) {
      points->push_back({place[0], place[1], place[2]});
    }
  }
  if (const auto source = file->numbers(source_attribute);
      found.sources.empty() && source && source->size() == 3) {
    found.sources.assign(found.count, {(*source)[0], (*source)[1], (*source)[2]});
  }
  if (has("/shot")) {
    found.shot_numbers = read("/shot", {extents[0]});
  }
  found.layer_speed = file->number(layer_speed_attribute);
  found.decode = [file, all = std::make_shared<const hdf5::Dataset>(open(name, extents)),
                  length = found.length](Range wanted, std::span<double> samples) {
    all->read({hdf5::extents({wanted.begin, 0}), hdf5::extents({wanted.size(), length})}, samples);
  };
  return found;
}

bool is_segy(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".sgy" || extension == ".segy";
}

TraceFile open_file(const std::filesystem::path& path, const std::optional<std::string>& dataset) {
  if (const std::string extension = lower_case(path.extension().string());
      !is_segy(path) && extension != ".h5" && extension != ".hdf5") {
    refuse(path, "is no .h5, .hdf5, .sgy or .segy file; give receivers.h5, or a gather in SEG-Y");
  }
  TraceFile found;
  try {
    found = is_segy(path) ? open_segy_traces(path) : open_hdf5_traces(path, dataset);
  } catch (const RunError& error) {
    throw InputError(error.what());
  }
  if (!(found.interval > 0)) {
    refuse(path, "gives no time between its samples; export it with one");
  }
  return found;
}

}  // namespace

std::vector<double> TraceFile::read(std::span<const Index> traces) const {
  std::vector<double> samples(traces.size() * length);
  for (Range run; run.end < std::ssize(traces);) {
    run = {run.end, run.end + 1};
    while (run.end < std::ssize(traces) && traces[run.end] == traces[run.end - 1] + 1) {
      ++run.end;
    }
    try {
      decode({traces[run.begin], traces[run.begin] + run.size()},
             std::span(samples).subspan(run.begin * length, run.size() * length));
    } catch (const RunError& error) {
      throw InputError(error.what());
    }
  }
  if (const auto bad =
          std::ranges::find_if_not(samples, [](double value) { return std::isfinite(value); });
      bad != samples.end()) {
    refuse(path, "holds {} in trace {}, at sample {}; every sample must be a finite number", *bad,
           traces[(bad - samples.begin()) / length], (bad - samples.begin()) % length);
  }
  return samples;
}

std::vector<TraceFile::Shot> TraceFile::shots() const {
  std::vector<Shot> found;
  std::map<std::pair<double, Triple<double>>, std::size_t> known;
  for (Index trace = 0; trace < count; ++trace) {
    if (!is_used(trace)) {
      continue;
    }
    const auto source = sources.empty() ? std::nullopt : std::optional(sources[trace]);
    const auto [entry, is_new] = known.try_emplace(
        {shot_numbers.empty() ? 0 : shot_numbers[trace], source.value_or(Triple<double>{})},
        found.size());
    if (is_new) {
      found.push_back({source});
    }
    found[entry->second].traces.push_back(trace);
  }
  return found;
}

TraceFile open_traces(const std::filesystem::path& path,
                      const std::optional<std::string>& dataset) {
  if (dataset && is_segy(path)) {
    refuse(path, "has no datasets; remove 'dataset'");
  }
  return open_file(path, dataset.value_or("/traces"));
}

TraceFile open_any_traces(const std::filesystem::path& path) {
  return open_file(path, std::nullopt);
}

RecordedTraces read_recorded_traces(const std::filesystem::path& path,
                                    const std::optional<std::string>& dataset) {
  RecordedTraces found{open_traces(path, dataset)};
  if (found.count > max_recorded_samples / found.length) {
    refuse(path, "has over {} samples in all; record fewer traces, or at a longer interval",
           max_recorded_samples);
  }
  std::vector<Index> all(found.count);
  std::iota(all.begin(), all.end(), 0);
  found.samples = found.read(all);
  found.decode = nullptr;  // That closes the file.
  return found;
}

}  // namespace spillway
