#pragma once

#include <span>
#include <string>
#include <vector>

namespace spillway {

/// A plot of some values against time. It keeps only what each column of pixels shows.
class Curves {
 public:
  /// It draws the first few of those `names`, from t = 0 to `end`.
  Curves(std::vector<std::string> names, double end);

  /// Times must rise. NaN is left out.
  void add(double time, std::span<const double> values);
  std::string png(const std::string& title) const;

 private:
  struct Column {
    int pixel;
    double first;
    double last;
    double low;
    double high;
  };

  std::vector<std::string> names_;
  double end_;
  std::vector<std::vector<Column>> curves_;
};

}  // namespace spillway
