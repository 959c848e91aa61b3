#include <cmath>

#include "core/grid.hpp"
#include "core/text.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/header_text.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/scan_header.hpp"

namespace spillway::volume {
namespace {

/// The header ends with the line that names the data file.
std::string meta_header_text(const InputFile& file) {
  constexpr Index longest = Index{1} << 20;
  const std::string start = file.read(0, std::min(file.size(), longest));
  const std::size_t last_line = lower_case(start).find("elementdatafile");
  if (last_line == std::string::npos) {
    refuse(file.path(), "is not a MetaImage header: it names no ElementDataFile; export it again");
  }
  return start.substr(0, std::min(start.find('\n', last_line), start.size() - 1) + 1);
}

bool is_true(const HeaderLines& lines, const std::string& key) {
  return lower_case(lines.text(key)).starts_with('t') || lines.text(key) == "1";
}

SampleType meta_sample_type(const std::filesystem::path& path, const HeaderLines& lines) {
  const std::map<std::string, int> integers{
      {"char", 8}, {"short", 16}, {"int", 32}, {"long", 32}, {"long_long", 64}};
  const std::endian order =
      is_true(lines, "binarydatabyteordermsb") || is_true(lines, "elementbyteordermsb")
          ? std::endian::big
          : std::endian::little;
  const std::string name = lower_case(lines.text("elementtype"));
  for (const auto& [integer, bits] : integers) {
    if (name == "met_" + integer || name == "met_u" + integer) {
      return {name[4] == 'u' ? SampleKind::unsigned_integer : SampleKind::signed_integer, bits,
              order};
    }
  }
  if (name != "met_float" && name != "met_double") {
    refuse(path, "has the ElementType \"{}\"; export integers or floats",
           lines.text("elementtype"));
  }
  return {SampleKind::floating, name == "met_float" ? 32 : 64, order};
}

/// The first of these keys that the header has, which must be so many numbers; else zeros.
std::vector<double> meta_numbers(const std::filesystem::path& path, const HeaderLines& lines,
                                 std::initializer_list<const char*> keys, std::size_t count) {
  for (const char* key : keys) {
    if (lines.has(lower_case(key))) {
      std::vector<double> values = lines.numbers(lower_case(key));
      if (values.size() != count) {
        refuse(path, "its {} is \"{}\"; give {} number(s), with decimal points", key,
               lines.text(lower_case(key)), count);
      }
      return values;
    }
  }
  return std::vector<double>(count);
}

void describe_meta_space(const std::filesystem::path& path, const HeaderLines& lines,
                         ScanHeader& scan) {
  constexpr std::size_t most_axes = 10;
  const std::vector<double> sizes = lines.numbers("dimsize");
  const std::size_t count = sizes.size();
  const auto is_size = [](double size) {
    return size >= 1 && size <= max_axis_cells && size == std::floor(size);
  };
  if (count > most_axes || lines.number("ndims") != static_cast<double>(count) ||
      !std::ranges::all_of(sizes, is_size)) {
    refuse(path, "its DimSize is not NDims whole numbers above 0; correct the header");
  }
  const auto spacing = meta_numbers(path, lines, {"ElementSpacing", "ElementSize"}, count);
  const auto origin = meta_numbers(path, lines, {"Offset", "Position", "Origin"}, count);
  const auto turn =
      meta_numbers(path, lines, {"TransformMatrix", "Rotation", "Orientation"}, count * count);
  for (std::size_t axis = 0; axis < count; ++axis) {
    ScanAxis& along =
        scan.axes.emplace_back(ScanAxis{static_cast<std::uint64_t>(sizes[axis]), spacing[axis]});
    for (std::size_t part = 0; part < std::min<std::size_t>(count, 3); ++part) {
      along.direction[part] = turn[axis * count + part];
      scan.first_sample[part] = origin[part];
    }
  }
}

}  // namespace

OpenedFile open_meta_image(const VolumeFile& request) {
  const std::filesystem::path& path = request.file;
  const std::string text = meta_header_text(InputFile(path));
  const HeaderLines lines(text);
  const std::string data = lines.text("elementdatafile");
  if (const double channels = lines.number("elementnumberofchannels").value_or(1); channels != 1) {
    refuse(path, "holds {} channels; save one of them", channels);
  }
  if (data.starts_with("LIST") || data.find('%') != std::string::npos) {
    refuse(path,
           "keeps its samples in several files; save them in one, or name the slices' folder");
  }
  if (lines.has("binarydata") && !is_true(lines, "binarydata")) {
    refuse(path, "holds its samples as text; save them with BinaryData = True");
  }
  const bool attached = lower_case(data) == "local";
  ScanHeader scan{.type = meta_sample_type(path, lines),
                  .data_file = attached ? path : path.parent_path() / data,
                  .compressed = is_true(lines, "compresseddata")};
  const double skipped = std::clamp(meta_numbers(path, lines, {"HeaderSize"}, 1).front(),
                                    scan.compressed ? 0.0 : -1.0, 1e18);
  scan.offset = attached && skipped == 0 ? std::ssize(text) : static_cast<Index>(skipped);
  describe_meta_space(path, lines, scan);
  OpenedFile opened = open_scan(path, scan);
  opened.header.scale = lines.number("elementtointensityfunctionslope").value_or(1);
  opened.header.offset = lines.number("elementtointensityfunctionoffset").value_or(0);
  return opened;
}

}  // namespace spillway::volume
