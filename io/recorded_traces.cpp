#include "io/recorded_traces.hpp"

#include <cmath>

#include <fmt/ranges.h>
#include <segyio/segy.h>

#include "core/text.hpp"
#include "io/hdf5.hpp"
#include "io/segy/trace_headers.hpp"
#include "io/volume/refusal.hpp"

namespace spillway {
namespace {

using volume::refuse;

void make_room(const std::filesystem::path& path, RecordedTraces& traces) {
  if (traces.count < 1 || traces.length < 2) {
    refuse(path, "has {} trace(s) of {} sample(s); give at least one of two", traces.count,
           traces.length);
  }
  if (traces.count > max_recorded_samples / traces.length) {
    refuse(path, "has over {} samples in all; record fewer traces, or at a longer interval",
           max_recorded_samples);
  }
  traces.samples.resize(traces.count * traces.length);
}

RecordedTraces read_segy_traces(const std::filesystem::path& path) {
  const volume::InputFile input(path);
  const segy::TraceLayout layout = segy::read_trace_layout(input, {.file = path});
  RecordedTraces found{layout.traces, layout.samples, 0, 1e-6 * layout.interval};
  make_room(path, found);
  const volume::MappedFile file(input);
  const segy::Traces traces{file, layout};
  const auto start_of = [&](Index trace) {
    return 1e-3 * traces.field(trace, SEGY_TR_DELAY_REC_TIME, 2) *
           traces.scalar(trace, SEGY_TR_SCALAR_TRACE_HEADER);
  };
  found.start = start_of(0);
  std::vector<std::byte> bytes(layout.samples * layout.type.bytes());
  for (Index trace = 0; trace < found.count; ++trace) {
    if (!traces.copy_samples(trace, {0, layout.samples}, bytes.data())) {
      refuse(path, "holds IBM floats that segyio cannot convert; export it as IEEE floats");
    }
    if (start_of(trace) != found.start) {
      refuse(path, "has traces that start at different times; export them with one delay");
    }
    decode_samples(layout.copied_type(), bytes.data(), 0, 1,
                   std::span(found.samples).subspan(trace * found.length, found.length));
    const double across = layout.length_unit() * traces.scalar(trace, SEGY_TR_SOURCE_GROUP_SCALAR);
    const double down = -layout.length_unit() * traces.scalar(trace, SEGY_TR_ELEV_SCALAR);
    found.positions.push_back({across * traces.field(trace, SEGY_TR_GROUP_X),
                               across * traces.field(trace, SEGY_TR_GROUP_Y),
                               down * traces.field(trace, SEGY_TR_RECV_GROUP_ELEV)});
  }
  if (traces.field(0, SEGY_TR_COORD_UNITS, 2) > 1 ||
      std::ranges::count(found.positions, Triple<double>{}) == found.count) {
    found.positions.clear();
  }
  return found;
}

RecordedTraces read_hdf5_traces(const std::filesystem::path& path, std::string name) {
  const hdf5::File file = hdf5::File::open(path);
  const std::vector<std::string> names = file.dataset_names();
  const auto has = [&](const std::string& one) { return std::ranges::count(names, one) > 0; };
  name.insert(0, name.starts_with('/') ? "" : "/");
  if (!has(name) || !has("/time")) {
    refuse(path,
           "needs {} and /time, as receivers.h5 has, but holds {}; name the traces in 'dataset'",
           name, fmt::join(names, ", "));
  }
  const auto read = [&](const std::string& one, const std::vector<hsize_t>& extents,
                        std::span<double> values) {
    const hdf5::Dataset dataset = file.open_dataset(one);
    if (dataset.extents() != extents || !dataset.holds_numbers()) {
      refuse(path, "has a {} that does not go with its traces; give [{}] numbers", one,
             fmt::join(extents, ", "));
    }
    dataset.read({std::vector<hsize_t>(extents.size()), extents}, values);
  };
  const std::vector<hsize_t> extents = file.open_dataset(name).extents();
  if (extents.size() != 2) {
    refuse(path, "has a {} of {} dimensions; give [receiver, sample]", name, extents.size());
  }
  RecordedTraces found{static_cast<Index>(extents[0]), static_cast<Index>(extents[1])};
  make_room(path, found);
  std::vector<double> times(found.length);
  read("/time", {extents[1]}, times);
  read(name, extents, found.samples);
  found.start = times.front();
  found.interval = (times.back() - times.front()) / static_cast<double>(found.length - 1);
  for (Index sample = 0; sample < found.length; ++sample) {
    if (!(std::abs((times[sample] - found.start) / found.interval - static_cast<double>(sample)) <
          0.05)) {
      refuse(path, "has uneven times, from {} s on; resample it", times[sample]);
    }
  }
  if (has("/positions")) {
    std::vector<double> places(3 * found.count);
    read("/positions", {extents[0], 3}, places);
    for (auto place = places.begin(); place != places.end(); place += 3) {
      found.positions.push_back({place[0], place[1], place[2]});
    }
  }
  return found;
}

}  // namespace

RecordedTraces read_recorded_traces(const std::filesystem::path& path,
                                    const std::optional<std::string>& dataset) {
  const std::string extension = lower_case(path.extension().string());
  const bool is_segy = extension == ".sgy" || extension == ".segy";
  if (is_segy ? dataset.has_value() : extension != ".h5" && extension != ".hdf5") {
    refuse(path, "{}",
           is_segy
               ? "has no datasets; remove 'dataset'"
               : "is no .h5, .hdf5, .sgy or .segy file; give receivers.h5, or a gather in SEG-Y");
  }
  RecordedTraces found;
  try {
    found = is_segy ? read_segy_traces(path) : read_hdf5_traces(path, dataset.value_or("/traces"));
  } catch (const RunError& error) {
    throw InputError(error.what());
  }
  if (!(found.interval > 0)) {
    refuse(path, "gives no time between its samples; export it with one");
  }
  if (const auto bad = std::ranges::find_if_not(found.samples,
                                                [](double value) { return std::isfinite(value); });
      bad != found.samples.end()) {
    refuse(path, "holds {} in trace {}; every sample must be a finite number", *bad,
           (bad - found.samples.begin()) / found.length);
  }
  return found;
}

}  // namespace spillway
