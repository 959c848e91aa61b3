#include "run/survey/sum_tree.hpp"

#include <stdexcept>

namespace spillway {

std::vector<Range> highest_nodes(Range node, Range turns, const std::function<bool(Range)>& test) {
  std::vector<Range> found;
  for (std::vector<Range> waiting{node}; !waiting.empty();) {
    const Range own = waiting.back();
    waiting.pop_back();
    if (own.clipped(turns) == own && test(own)) {
      found.push_back(own);
    } else if (own.size() > 1 && !own.clipped(turns).empty()) {
      waiting.insert(waiting.end(), {halves_of(own)[1], halves_of(own)[0]});
    }
  }
  return found;
}

std::vector<double> sum_over(Range node, Precision precision, const KnownSums& known) {
  if (std::optional<std::vector<double>> values = known(node)) {
    return std::move(*values);
  }
  if (node.size() < 2) {
    throw std::logic_error("a shot's gradient is missing");
  }
  std::vector<double> sum = sum_over(halves_of(node)[0], precision, known);
  const std::vector<double> second = sum_over(halves_of(node)[1], precision, known);
  with_real(precision, [&]<class Real>(Real) {
    std::ranges::transform(sum, second, sum.begin(),
                           [](double a, double b) { return static_cast<Real>(a + b); });
  });
  return sum;
}

}  // namespace spillway
