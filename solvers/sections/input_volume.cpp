#include "solvers/sections/input_volume.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway {
namespace {

VolumeFile read_request(const DeckValue& table, InputRole role) {
  constexpr Index last_header_byte = 237;  // Of a SEG-Y trace's, for a number of four bytes.
  const auto text_of = [&](const char* name) {
    return table[name] ? std::optional(table[name].text()) : std::nullopt;
  };
  const auto number_of = [&](const char* name, Index least, Index most) {
    return table[name] ? std::optional(table[name].integer(least, most)) : std::nullopt;
  };
  const std::shared_ptr<const LentArray> lent = table["file"].lent_array();
  return {.file = lent ? std::filesystem::path(table["file"].text()) : table["file"].input_path(),
          .dataset = text_of("dataset"),
          .type = role == InputRole::wavelet ? std::nullopt : text_of("type"),
          .shape = table["shape"] ? std::optional(read_counts(table["shape"])) : std::nullopt,
          .order = text_of("order"),
          .endian = text_of("endian"),
          .offset = number_of("offset", 0, max_grid_cells),
          .inline_byte = number_of("inline_byte", 1, last_header_byte),
          .crossline_byte = number_of("crossline_byte", 1, last_header_byte),
          .x_byte = number_of("x_byte", 1, last_header_byte),
          .y_byte = number_of("y_byte", 1, last_header_byte),
          .in_stored_order = lent && role == InputRole::wavelet,
          .has_run = table.resumes(),
          .z_is_depth = role == InputRole::field_in_depth,
          .lent = lent};
}

bool changes_values(const FileHeader& header) {
  return header.scale != 1 || header.offset != 0 || header.wrap != 0;
}

/// A checkpoint that makes no such choice was of the file's bare samples, and goes on with those.
OpenedFile open_as_chosen(const DeckValue& table, InputRole role) {
  VolumeFile request = read_request(table, role);
  const auto open = [&] { return table["file"].blame([&] { return open_volume(request); }); };
  OpenedFile opened = open();
  const FileHeader& header = opened.header;
  const bool differs = header.rearranges || changes_values(header);
  const bool says_more = differs || !header.unit.empty() || !header.gaps.empty() ||
                         header.geometry.spacing != StatedLengths{} ||
                         !header.geometry.unevenness.empty();
  if (request.lent || !says_more || table["header"].choose(1, 0) != 0) {
    return opened;
  }
  if (differs) {
    table["file"].warn(
        "the checkpoint took its samples as stored, not as its header says; start afresh to have "
        "the header heeded");
  }
  request.in_stored_order = true;
  OpenedFile stored = open();
  FileHeader bare;
  bare.files = std::move(stored.header.files);
  return {std::move(stored.samples), std::move(bare)};
}

std::unique_ptr<Volume> calibrated(std::unique_ptr<Volume> samples, const FileHeader& header,
                                   const std::string& name) {
  const auto value_of = [scale = header.scale, offset = header.offset, wrap = header.wrap,
                         gaps = header.gaps](double sample) {
    return std::ranges::count(gaps, sample) > 0
               ? refused_value
               : (sample < 0 ? sample + wrap : sample) * scale + offset;
  };
  return mapped(std::move(samples), value_of, [name](double sample, const std::string& cell) {
    return fmt::format("{} has no value at {}, where it holds {}; fill in its gaps", name, cell,
                       std::isnan(sample) ? "NaN" : fmt::format("{}", sample));
  });
}

}  // namespace

InputVolume open_input(const DeckValue& table, InputRole role) {
  auto [values, header] = open_as_chosen(table, role);
  const DeckValue file = table["file"];
  if (!header.files.empty()) {
    file.stands_for(header.files);
  }
  for (const std::string& warning : header.warnings) {
    file.warn(fmt::format("{} {}", file.text(), warning));
  }
  for (const std::string& note : header.notes) {
    file.note(fmt::format("{} {}", file.text(), note));
  }
  if (role == InputRole::image) {
    header.gaps.clear();
  }
  if (header.scale != 1 || header.offset != 0) {
    file.note(fmt::format(
        "as its header says, the values of {} are its samples times {:.9g}, plus {:.9g}",
        file.text(), header.scale, header.offset));
  }
  if (changes_values(header) || !header.gaps.empty()) {
    values = calibrated(std::move(values), header, file.text());
  }
  return {table, std::move(values), std::move(header)};
}

std::optional<double> stated_scale(const InputVolume& input) {
  const DeckValue key = input.table["scale"];
  if (!key) {
    return std::nullopt;
  }
  if (input.header.scale != 1 && std::abs(key.positive() / input.header.scale - 1) < 1e-6) {
    key.warn("is the file's own scale, which is applied once; remove this key");
    return 1;
  }
  return key.positive();
}

}  // namespace spillway
