#include "solvers/propagation/keys.hpp"

#include "solvers/sections/keys.hpp"

namespace spillway::propagation {

const Schema& wavelet_keys() {
  using namespace schema;
  static const Key frequency{"frequency", number(), "Hz"};
  static const Key start{"delay", number(), "When it starts, in seconds", "0"};
  static const Schema keys =
      either(
          {
              of_type("ricker", "A Ricker wavelet, with a peak of 1",
                      {frequency, {"delay", number(), "The time of its peak", "1.5 periods"}}),
              of_type("tone_burst", "A sine under a Hann window",
                      {frequency, {"cycles", number(), "Its length, in periods"}, start}),
              of_type("sine", "A sine that never ends",
                      {frequency,
                       {"ramp", number(),
                        "The periods in which a raised cosine takes it to a peak of 1", "4"},
                       start}),
              of_type("gaussian", "A Gaussian, with a peak of 1",
                      {{"sigma", number(), "Its standard deviation, in seconds"},
                       {"delay", number(), "The time of its peak", "6 `sigma`"}}),
              of_type("formula", "One with jumps or very brief pulses is averaged over each step",
                      {{"value", number_or_formula(),
                        "A formula in `t`, which counts from `delay`. It must begin within 1024 "
                        "periods"},
                       {"frequency", number(), "Its main one, in Hz"},
                       start}),
              of_type(
                  "traces",
                  "[A recorded trace](ultrasound.md#time-reversal) for each point, "
                  "interpolated and filtered as a `file` is",
                  {{"file", text(),
                    "SEG-Y, or HDF5 with `/traces`, `/time` and perhaps `/positions`; up to "
                    "100 million samples",
                    "Required"},
                   {"dataset", text(), "Another, such as one of Maxwell's fields", R"(`"traces"`)"},
                   {"reverse", boolean(), "Sends each trace's last sample at t = 0", "`false`"},
                   start}),
              of_type("file",
                      "Evenly spaced samples, interpolated by windowed sinc, and filtered if "
                      "the step would alias them",
                      {{"file", text(),
                        "A [table](tables.md) of `amplitude`, or of `time` and `amplitude`; or "
                        "a row in NumPy or HDF5",
                        "Required"},
                       {"interval", number(), "Seconds between samples, unless there are times"},
                       start,
                       {"dataset", text(), "In HDF5, the array, if there are several"}}),
          })
          .titled("wavelet", "What a source sends, s(t). Its `type` decides its other keys");
  return keys;
}

const Schema& source_keys() {
  using namespace schema;
  static const Schema for_each_point = either({number_or_formula(), list(number())});
  static const Schema keys = points().with({
      {"offsets", list(triple()),
       "In a [survey](surveys.md), its points, as offsets from each shot", "`[[0, 0, 0]]`"},
      {"wavelet", wavelet_keys(), "It is required"},
      {"delay", for_each_point,
       "Seconds, added to the wavelet's: one for all points, one for each, or a formula in the "
       "point's `x`, `y` and `z`",
       "0"},
      {"amplitude", for_each_point, "A factor, given in the same ways", "1"},
  });
  return keys;
}

const Schema& receiver_keys() {
  using namespace schema;
  static const Schema declared = receivers().with({
      {"segy", boolean(),
       "Also writes [`gather.sgy`](output.md#seg-y). The automatic step then divides a whole "
       "number of microseconds",
       "`false`"},
      {"remove_dispersion", boolean(), "[Corrects the traces](wave.md#the-time-step) for the step",
       "`true`, unless the deck gives `time.dt`"},
  });
  return declared;
}

const Schema& traces_file_keys() {
  using namespace schema;
  static const Schema keys =
      table({{"file", text(), "SEG-Y, or HDF5 with `/traces` and `/time`, as `receivers.h5` has",
              "Required"},
             {"dataset", text(), "In HDF5, another in place of `/traces`"}})
          .titled("traces-file",
                  "Traces for [a gradient](gradients.md), one for each receiver of each shot");
  return keys;
}

const Key& survey_section() {
  using namespace schema;
  static const Key section{
      "survey",
      points()
          .with({
              {"file", text(),
               "SEG-Y or `receivers.h5`, whose headers give the shots and each one's receivers, in "
               "place of the four keys above and the points of `[receivers]`"},
              {"offset", triple(), "Metres, added to every position in that file", "`[0, 0, 0]`"},
              {"angle", number(),
               "Degrees from the map's x axis to the grid's, turning towards the map's y axis. It "
               "applies after `offset`",
               "0"},
              {"move_receivers", boolean(),
               "Whether the points of `[receivers]` are offsets from each shot", "`false`"},
          })
          .titled("survey", "The shots of [a survey](surveys.md), one at each point"),
      "[Many shots](surveys.md) in one run"};
  return section;
}

Keys sections_of_waves(const Key& own, const Keys& material, const Key& source,
                       const Schema& boundary, const Keys& more) {
  Keys sections = schema::material_sections(material);
  sections.insert(sections.begin(), own);
  sections.insert(sections.end(), {source, schema::boundary_section(boundary),
                                   schema::time_section(schema::time()), survey_section()});
  sections.insert(sections.end(), more.begin(), more.end());
  return sections;
}

const Key& gradient_section() {
  using namespace schema;
  static const Schema traces = either({text(), traces_file_keys()});
  static const Key section{
      "gradient",
      table({{"observed", traces, "The traces that the misfit is measured against"},
             {"adjoint_source", traces,
              "In place of those, the derivative of your own misfit by each sample"},
             {"image", boolean(), "Also writes the migrated image", "`false`"}}),
      "[The gradient](gradients.md) of a misfit by the velocity"};
  return section;
}

Schema absorbing_face() {
  return schema::of_type(
      "absorbing",
      "The default: a perfectly matched layer outside the model, whose edge it continues",
      {{"thickness", schema::integer(), "Cells, from 8 to 1000", "What the waves need"}});
}

}  // namespace spillway::propagation
