#include "io/segy/trace_layout.hpp"

#include <optional>

#include <segyio/segy.h>

#include "core/text.hpp"
#include "io/volume/named_types.hpp"
#include "io/volume/refusal.hpp"

// Headers are not read through segyio, whose version 1.8 takes sample counts as signed, knows no
// format of revision 2, and aborts on some files.
namespace spillway::segy {
namespace {

using volume::InputFile;
using volume::refuse;
using volume::SampleKind;

constexpr Index file_header_bytes = SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE;
constexpr Index last_format_code = 16;
// Fields that revision 2 added.
constexpr Index long_sample_count_field = 3269;
constexpr Index long_interval_field = 3273;
constexpr Index extra_trace_headers_field = 3507;
constexpr Index trace_count_field = 3513;
constexpr Index first_trace_field = 3521;
constexpr Index trailer_count_field = 3529;

/// The standard counts bytes from 1.
Index field(const InputFile& file, Index position, Index bytes, std::endian order) {
  return static_cast<Index>(volume::to_unsigned(file.read(position - 1, bytes), order));
}

/// Format codes are small, so only one byte order gives one.
std::endian byte_order(const InputFile& file, const VolumeFile& request) {
  if (const std::optional<std::endian> named = volume::named_byte_order(request)) {
    return *named;
  }
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    if (const Index code = field(file, SEGY_BIN_FORMAT, 2, order);
        code >= 1 && code <= last_format_code) {
      return order;
    }
  }
  if (!request.type) {
    refuse(file.path(),
           "is not a SEG-Y file: bytes 3225-3226 name no sample format; export it again as SEG-Y, "
           "with its text and binary headers, or give the format, as in type = \"ibm\"");
  }
  return std::endian::big;
}

std::optional<volume::SampleType> sample_type(Index format_code, std::endian order) {
  struct Format {
    Index code;
    SampleKind kind;
    int bits;
  };
  constexpr std::array<Format, 11> formats{{{1, SampleKind::floating, 32},
                                            {2, SampleKind::signed_integer, 32},
                                            {3, SampleKind::signed_integer, 16},
                                            {5, SampleKind::floating, 32},
                                            {6, SampleKind::floating, 64},
                                            {8, SampleKind::signed_integer, 8},
                                            {9, SampleKind::signed_integer, 64},
                                            {10, SampleKind::unsigned_integer, 32},
                                            {11, SampleKind::unsigned_integer, 16},
                                            {12, SampleKind::unsigned_integer, 64},
                                            {16, SampleKind::unsigned_integer, 8}}};
  for (const Format& format : formats) {
    if (format.code == format_code) {
      return volume::SampleType{format.kind, format.bits, order};
    }
  }
  return std::nullopt;
}

TraceLayout sample_layout(const InputFile& file, const VolumeFile& request) {
  const std::endian order = byte_order(file, request);
  const std::string named = lower_case(request.type.value_or(""));
  if (named == "ibm" || named == "ieee") {
    return {{SampleKind::floating, 32, order}, named == "ibm"};
  }
  if (request.type) {
    return {volume::named_sample_type(request, order, "ibm, ieee, ")};
  }
  const Index format_code = field(file, SEGY_BIN_FORMAT, 2, order);
  const std::optional<volume::SampleType> type = sample_type(format_code, order);
  if (!type) {
    refuse(
        file.path(),
        "has sample format {}, which cannot be read; export it as IEEE floats or, if that number "
        "is wrong, give the 'type'",
        format_code);
  }
  return {*type, format_code == SEGY_IBM_FLOAT_4_BYTE};
}

/// The minor number, if the file is of revision 2.
std::optional<int> revision_2(const InputFile& file) {
  // Little-endian writers disagree on whether the major and minor numbers change places.
  const std::string revision = file.read(SEGY_BIN_SEGY_REVISION - 1, 2);
  if (revision[0] == 2) {
    return revision[1];
  }
  return revision[1] == 2 && (revision[0] == 0 || revision[0] == 1)
             ? std::optional<int>(revision[0])
             : std::nullopt;
}

/// 0 in an earlier revision, where these bytes may hold anything.
Index later_field(const InputFile& file, Index position, Index bytes, std::endian order) {
  return revision_2(file) ? field(file, position, bytes, order) : 0;
}

Index first_trace_offset(const InputFile& file, std::endian order) {
  if (const Index stated = later_field(file, first_trace_field, 8, order);
      stated >= file_header_bytes) {
    return stated;
  }
  const auto text_headers = static_cast<std::int16_t>(field(file, SEGY_BIN_EXT_HEADERS, 2, order));
  if (text_headers < 0) {
    refuse(file.path(),
           "does not say how many extended text headers it has; put their number in bytes "
           "3505-3506, or export it without them");
  }
  return file_header_bytes + Index{text_headers} * SEGY_TEXT_HEADER_SIZE;
}

/// The binary header comes first, because cropping tools leave old counts in the trace headers.
Index sample_count(const InputFile& file, Index first_trace, std::endian order) {
  const Index long_count = later_field(file, long_sample_count_field, 4, order);
  for (const Index count : {long_count, field(file, SEGY_BIN_SAMPLES, 2, order),
                            field(file, first_trace + SEGY_TR_SAMPLE_COUNT, 2, order)}) {
    if (count > 0) {
      return count;
    }
  }
  refuse(file.path(), "does not say how many samples a trace has; put that in bytes 3221-3222");
}

double sample_interval(const InputFile& file, Index first_trace, std::endian order) {
  if (const Index bits = later_field(file, long_interval_field, 8, order); bits != 0) {
    return std::bit_cast<double>(bits);
  }
  const Index interval = field(file, SEGY_BIN_INTERVAL, 2, order);
  return static_cast<double>(
      interval > 0 ? interval : field(file, first_trace + SEGY_TR_SAMPLE_INTER, 2, order));
}

/// Where any trailer begins.
Index end_of_traces(const InputFile& file, const TraceLayout& layout) {
  const auto trailers =
      static_cast<std::int32_t>(later_field(file, trailer_count_field, 4, layout.type.byte_order));
  if (trailers >= 0) {
    return file.size() - Index{trailers} * SEGY_TEXT_HEADER_SIZE;
  }
  if (layout.stated_traces <= 0 ||
      layout.stated_traces >
          (file.size() - layout.offset) / (layout.header_at(1) - layout.offset)) {
    refuse(file.path(),
           "does not say where its trailer begins, or is truncated; put the number of traces in "
           "bytes 3513-3520, or export it without a trailer");
  }
  return layout.header_at(layout.stated_traces);
}

}  // namespace

Index TraceLayout::header_at(Index trace) const {
  return offset + trace * (SEGY_TRACE_HEADER_SIZE + samples * type.bytes());
}

Index TraceLayout::sample_at(Index trace, Index sample) const {
  return header_at(trace) + SEGY_TRACE_HEADER_SIZE + sample * type.bytes();
}

TraceLayout read_trace_layout(const InputFile& file, const VolumeFile& request) {
  if (file.size() < file_header_bytes) {
    refuse(file.path(),
           "is truncated or not SEG-Y: it has {} bytes, and the headers alone take {}; copy or "
           "export it again",
           file.size(), file_header_bytes);
  }
  TraceLayout layout = sample_layout(file, request);
  const std::endian order = layout.type.byte_order;
  // Revision 2.1 gives the last two of these bytes to the type of survey.
  if (later_field(file, extra_trace_headers_field, revision_2(file) > 0 ? 2 : 4, order) != 0) {
    refuse(file.path(), "has extra trace headers; export it as SEG-Y revision 1");
  }
  layout.offset = first_trace_offset(file, order);
  file.require_bytes(layout.offset, SEGY_TRACE_HEADER_SIZE);
  layout.samples = sample_count(file, layout.offset, order);
  layout.interval = sample_interval(file, layout.offset, order);
  layout.measurement_system = field(file, SEGY_BIN_MEASUREMENT_SYSTEM, 2, order);
  layout.stated_traces = later_field(file, trace_count_field, 8, order);

  const Index end = end_of_traces(file, layout);
  layout.traces = std::max<Index>(end - layout.offset, 0) / (layout.header_at(1) - layout.offset);
  if (const Index rest = end - layout.header_at(layout.traces); rest != 0 || layout.traces == 0) {
    refuse(file.path(),
           "is truncated, or its traces differ in length: {} bytes are left after {} traces of {} "
           "samples; copy it again, export it with traces of one length, or correct any 'type' and "
           "'endian'",
           rest, layout.traces, layout.samples);
  }
  return layout;
}

}  // namespace spillway::segy
