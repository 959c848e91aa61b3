#pragma once

#include "run/identity.hpp"
#include "run/survey/sum_tree.hpp"

namespace spillway {

/// The files that hold a gradient's sums over nodes of the tree. Each has the grid's own cells, in
/// the order of storage, so they may be larger than memory.
class PartialSums {
 public:
  /// Gives a sum's values in some planes, for any node that is asked of it.
  using Source = std::function<KnownSums(std::size_t sum, Range planes)>;

  /// Both must outlive it.
  PartialSums(const Problem& problem, const Identity& identity);

  /// The gradient and, for an image, the correlation and the illumination.
  std::size_t count() const { return names_.size(); }
  const checkpoint::Shape& shape() const { return shape_; }
  /// Stretches of planes that are small enough to hold at once.
  std::vector<Range> stretches() const;

  void add(Range node, const std::filesystem::path& file) { files_[{node.begin, node.end}] = file; }
  /// Whether the files hold all of those turns.
  bool covers(Range turns) const;
  /// Over the whole survey, which they must cover.
  std::vector<double> total(std::size_t sum, Range planes) const {
    return sum_over(root_, precision_, from_files(sum, planes));
  }

  /// Writes the sums of some turns that `source` has one by one.
  void write(const Destination& destination, Range turns, const Source& source);
  /// Replaces files by the sums of both halves, within those turns.
  void merge(const Destination& destination, Range turns);

 private:
  bool has(Range node) const { return files_.contains({node.begin, node.end}); }
  KnownSums from_files(std::size_t sum, Range planes) const;
  void write_nodes(const Destination& destination, const std::vector<Range>& nodes,
                   const Source& source);

  const Identity& identity_;
  Range root_;
  Precision precision_;
  bool swapped_;
  checkpoint::Shape shape_{};
  std::vector<std::string> names_;
  std::map<std::pair<Index, Index>, std::filesystem::path> files_;
};

}  // namespace spillway
