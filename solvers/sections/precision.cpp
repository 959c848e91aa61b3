#include "solvers/sections/precision.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace spillway {

Precision settle_precision(const DeckValue& key, Precision stated, double float32_error,
                           double tolerance) {
  constexpr double single = value_bytes(Precision::float32);
  constexpr double twice = value_bytes(Precision::float64);
  constexpr double not_chosen = 0;
  const bool holds = float32_error <= tolerance;
  const std::string risk = fmt::format(
      "the steps change so little that float32's rounding could add up to {} of the change",
      format_percent(std::min(float32_error, 1.0)));
  const double bytes = key ? not_chosen : key.choose(holds ? single : twice, not_chosen);
  if (bytes == not_chosen) {
    if (stated == Precision::float32 && !holds) {
      key.warn(risk + (key ? "; use \"float64\", or remove the key"
                           : "; the checkpoint keeps float32, so start afresh to get float64"));
    }
    return stated;
  }
  if (holds) {
    return bytes == single ? Precision::float32 : Precision::float64;
  }
  key.choose_again(twice);
  key.note(fmt::format("{} float64, since {}; that takes twice the memory of \"float32\"",
                       bytes == single ? "going on in" : "using", risk));
  return Precision::float64;
}

void add_rounding_error(Overview& overview, Precision precision, double float32_error) {
  if (precision == Precision::float32) {
    overview.errors.push_back({"rounding", std::min(float32_error, 1.0), "of the change, at most"});
  }
}

}  // namespace spillway
