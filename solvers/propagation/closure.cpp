#include "solvers/propagation/closure.hpp"

#include "solvers/propagation/differences.hpp"

namespace spillway::propagation {
namespace {

constexpr int changed_rows = 6;

/// What a closed face adds to the blend, and to the lengths of the midpoints and of the nodes.
/// scripts/derive-closures prints these.
struct Closure {
  std::array<std::array<double, changed_rows>, changed_rows> blend;
  std::array<double, changed_rows> midpoints;
  std::array<double, changed_rows + 1> nodes;
};

constexpr Closure of_order_4{
    {{{0.037010237869321, 0.063051266347935, 0.027125660883554, -0.025211973816125, 0, 0},
      {-0.027595577893198, -0.213375152456294, -0.122160115899023, 0.054422887879678,
       -0.00476041258451, 0},
      {-0.083583401472201, 0.228179145953579, 0.040127195020417, 0.029728737045328,
       0.018511333704607, -0.001913020481788},
      {0.032502074829411, -0.098180634266813, 0.092575263019144, -0.052231643650124,
       -0.023900318376832, 0.00881026867529},
      {0, 0.020325374421594, -0.044051283195919, 0.012173759991916, -0.008464297129124,
       -0.014952683135143},
      {0, 0, 0.006383280171827, -0.018881767450672, 0.01861369438586, 0.008055434941641}}},
    {0.143641857951351, -0.313468370953347, 0.231049989769942, -0.040424989769925,
     -0.034969129046677, 0.014170642048656},
    {-0.638922823016032, 0.168665557352831, 0.061788596937904, -0.180059697540435,
     0.108300949372744, -0.016701375877083, -0.003071207229927}};

constexpr Closure of_order_8{
    {{{-0.003439729355689, 0.089753032030782, 0.01992701791774, -0.024793377780817, 0, 0},
      {-0.000566629235611, -0.250180386961538, -0.10232219886418, 0.049940641708578,
       -0.004592871858101, 0},
      {-0.092067652284826, 0.251714129072307, 0.018420959525035, 0.04220044439701,
       0.016991887126105, -0.002170920072664},
      {0.033369397780888, -0.103407550690977, 0.103109921951276, -0.06585810723912,
       -0.02115312232781, 0.008778068119898},
      {0, 0.020295999763712, -0.046223447385146, 0.018250211555443, -0.011554911585138,
       -0.013308683923712},
      {0, 0, 0.006390202212417, -0.019739812641094, 0.020309018644944, 0.006701535876478}}},
    {0.144151555907254, -0.315896668425138, 0.235786392405824, -0.045161392405844,
     -0.032540831574842, 0.013660944092744},
    {-0.639820674986409, 0.171507571722828, 0.058522266181944, -0.179140171116827,
     0.110187990493306, -0.018991674392937, -0.002265307901907}};

const Closure& closure_of(int radius) {
  return radius == 2 ? of_order_4 : of_order_8;
}

}  // namespace

double ClosedLine::length(Index i, bool on_midpoint) const {
  const Closure& closure = closure_of(radius);
  double sum = 1;
  for (const int end : {0, 1}) {
    const Index away = end == 0 ? i : nodes - (on_midpoint ? 2 : 1) - i;
    if (closed[end] && Range{0, on_midpoint ? changed_rows : changed_rows + 1}.contains(away)) {
      sum += on_midpoint ? closure.midpoints[away] : closure.nodes[away];
    }
  }
  return sum;
}

double ClosedLine::midpoint_blend(Index i, Index other) const {
  const Differences differences = differences_of(radius);
  double sum = 0;
  for (Index k = std::abs(i - other); k < radius; ++k) {
    sum += differences.staggered[k];
  }
  for (const int end : {0, 1}) {
    const Index row = end == 0 ? i : nodes - 2 - i;
    const Index column = end == 0 ? other : nodes - 2 - other;
    if (closed[end] && std::min(row, column) < 0) {
      return 0;
    }
    sum += closed[end] && std::max(row, column) < changed_rows
               ? closure_of(radius).blend[row][column]
               : 0;
  }
  return sum;
}

double ClosedLine::weight(Index i, bool on_midpoint, Index value) const {
  return on_midpoint ? midpoint_blend(i, value - 1) - midpoint_blend(i, value)
                     : midpoint_blend(value, i) - midpoint_blend(value, i - 1);
}

double ClosedLine::blend(Index i, bool on_midpoint, Index other) const {
  if (on_midpoint) {
    return midpoint_blend(i, other);
  }
  // The weights of an end node do not add up to 0, since it sees the face.
  const bool upwards = 2 * i < nodes;
  double sum = 0;
  for (Index value = i - closure_radius; value < i + closure_radius; ++value) {
    sum += (value >= other) == upwards ? weight(i, false, value) : 0;
  }
  return upwards ? sum : -sum;
}

}  // namespace spillway::propagation
