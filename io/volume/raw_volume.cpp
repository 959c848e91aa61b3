#include <cmath>
#include <set>

#include "core/text.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/named_types.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/strided_volume.hpp"

namespace spillway::volume {
namespace {

Triple<int> axes_fastest_first(const VolumeFile& request) {
  const std::string given = request.order.value_or("zyx");
  std::string order = lower_case(given);
  for (int axis = 0; axis < 3; ++axis) {
    if ((*request.shape)[axis] == 1 && order.find(axis_names[axis]) == std::string::npos) {
      order += axis_names[axis];
    }
  }
  if (!std::is_permutation(order.begin(), order.end(), axis_names.begin(), axis_names.end())) {
    refuse(request.file,
           "'order' \"{}\" does not fit the shape {}; name each axis of more than one cell once, "
           "slowest first, as in \"zyx\"",
           given, format_shape(*request.shape));
  }
  return {order[2] - 'x', order[1] - 'x', order[0] - 'x'};
}

constexpr std::size_t few_levels = 16;

/// How much some runs of samples, from all over the file, look like noise.
struct Oddness {
  double count = 0;         ///< Of those that are not 0.
  double extreme = 0;       ///< Of those that no measurement gives.
  double jumps = 0;         ///< The sum of the steps between neighbours.
  double decades = 0;       ///< The sum of how many each is from 1.
  std::set<double> levels;  ///< Up to a few.
};

Oddness oddness_of(const InputFile& file, StoredArray array, std::endian order) {
  constexpr Index longest_run = 1024;
  const Index cells = cell_count(array.shape);
  const auto runs = static_cast<int>(std::min<Index>(ceil_div(cells, longest_run), 64));
  const double least = array.type.bits == 64 ? 1e-100 : 1e-25;
  const double most = array.type.bits == 64 ? 1e100 : 1e33;
  array.type.byte_order = order;
  Oddness found;
  for (int run = 0; run < runs; ++run) {
    const Range part = Portion{run, runs}.of(cells);
    std::vector<double> values(std::min(part.size(), longest_run));
    const std::string bytes = file.read(array.offset + part.begin * array.type.bytes(),
                                        values.size() * array.type.bytes());
    decode_samples(array.type, reinterpret_cast<const std::byte*>(bytes.data()), 0, 1, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double size = std::abs(values[i]);
      found.count += size != 0 ? 1 : 0;
      found.extreme += size != 0 && !(size > least && size < most) ? 1 : 0;
      found.jumps += i > 0 ? std::abs(values[i] - values[i - 1]) : 0;
      found.decades += size > least && size < most ? std::abs(std::log10(size)) : 0;
      if (found.levels.size() <= few_levels && !std::isnan(size)) {
        found.levels.insert(size);
      }
    }
  }
  return found;
}

/// A raw file does not say its byte order, but the wrong one turns floats into extremes and
/// integers into noise.
void check_byte_order(const InputFile& file, const StoredArray& array, bool may_refuse,
                      FileHeader& header) {
  const Oddness little = oddness_of(file, array, std::endian::little);
  const Oddness big = oddness_of(file, array, std::endian::big);
  const bool floats = array.type.kind == SampleKind::floating;
  const bool is_odd = floats ? little.extreme > std::max(little.count / 20, 10 * big.extreme)
                             : little.jumps > 8 * big.jumps;
  const bool is_far_fetched = floats && big.extreme == 0 && little.decades > 6 * little.count &&
                              big.decades < 4 * big.count;
  // Labels may be any numbers, and eight-bit data are often stored in the high byte.
  const auto has_low_byte = [](double level) { return std::fmod(level, 256) != 0; };
  const bool is_sure = floats || (little.levels.size() > few_levels &&
                                  std::ranges::any_of(little.levels, has_low_byte));
  constexpr const char* cure = R"(add endian = "big" or, if it is right so, endian = "little")";
  if (is_odd && is_sure && may_refuse) {
    refuse(file.path(), "is nonsense when read as little-endian, but not as big-endian; {}", cure);
  }
  if (is_odd || is_far_fetched) {
    header.warnings.push_back(fmt::format("has likelier values when read as big-endian; {}", cure));
  }
}

}  // namespace

OpenedFile open_raw(const VolumeFile& request) {
  if (!request.type) {
    refuse(request.file, "a raw file needs 'type' as well; add it, as in type = \"uint8\"");
  }
  if (!request.shape) {
    refuse(request.file, "a raw file needs 'shape' as well; add shape = [nx, ny, nz]");
  }
  require_usable_shape(request.file, *request.shape);
  const StoredArray array{
      named_sample_type(request, named_byte_order(request).value_or(std::endian::little)),
      *request.shape, axes_fastest_first(request), request.offset.value_or(0)};
  if (array.offset < 0) {
    refuse(request.file, "'offset' is {}; give the number of header bytes to skip", array.offset);
  }
  const InputFile file(request.file);
  if (file.size() - array.offset != array.bytes()) {
    refuse(request.file,
           "has {} bytes, but {} values of {} at offset {} need {} bytes; correct 'shape', 'type' "
           "or 'offset', or copy the file again if it is truncated",
           file.size(), format_shape(array.shape), *request.type, array.offset,
           static_cast<std::uint64_t>(array.offset) + array.bytes());
  }
  OpenedFile opened{open_strided(file, array)};
  if (!request.endian && array.type.bytes() > 1) {
    check_byte_order(file, array, !request.has_run, opened.header);
    opened.header.other_reading = {request, R"(endian = "big")"};
    opened.header.other_reading->request.endian = "big";
  }
  return opened;
}

}  // namespace spillway::volume
