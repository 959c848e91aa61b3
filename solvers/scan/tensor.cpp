#include "solvers/scan/tensor.hpp"

#include <cmath>
#include <functional>

namespace spillway::scan {
namespace {

/// One of Jacobi's rotations, which clears the entry between two axes.
void rotate(Tensor& tensor, Tensor& directions, int p, int q) {
  const double half_gap = (tensor[q][q] - tensor[p][p]) / (2 * tensor[p][q]);
  const double tangent =
      std::copysign(1.0, half_gap) / (std::abs(half_gap) + std::sqrt(half_gap * half_gap + 1));
  const double cosine = 1 / std::sqrt(tangent * tangent + 1);
  const auto turn = [cosine, sine = tangent * cosine](double& first, double& second) {
    const double turned = cosine * first - sine * second;
    second = sine * first + cosine * second;
    first = turned;
  };
  for (int i = 0; i < 3; ++i) {
    turn(tensor[p][i], tensor[q][i]);
    turn(directions[p][i], directions[q][i]);
  }
  for (int i = 0; i < 3; ++i) {
    turn(tensor[i][p], tensor[i][q]);
  }
  tensor[p][q] = tensor[q][p] = 0;
}

}  // namespace

std::vector<Principal> principals_of(Tensor tensor, const std::vector<int>& axes) {
  constexpr int rounds = 12;
  Tensor directions{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int round = 0; round < rounds; ++round) {
    for (const int p : axes) {
      for (const int q : axes) {
        if (p < q && tensor[p][q] != 0) {
          rotate(tensor, directions, p, q);
        }
      }
    }
  }
  std::vector<Principal> found;
  for (const int axis : axes) {
    Triple<double> direction = directions[axis];
    const double sign = std::copysign(
        1.0, std::ranges::max(direction, {}, [](double part) { return std::abs(part); }));
    for (double& part : direction) {
      part = sign * part + 0.0;  // That leaves no -0.
    }
    // An iteration's error may take a value of 0 below it.
    found.push_back({std::max(tensor[axis][axis], 0.0), direction});
  }
  std::ranges::stable_sort(found, std::greater(), &Principal::value);
  return found;
}

}  // namespace spillway::scan
