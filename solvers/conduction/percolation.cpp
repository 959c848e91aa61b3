#include "solvers/conduction/percolation.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "engine/ranks.hpp"

namespace spillway::conduction {

/// A union-find forest.
class Connections::Clusters {
 public:
  explicit Clusters(std::vector<unsigned> faces)
      : faces_(std::move(faces)), parents_(faces_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  Index size() const { return std::ssize(parents_); }
  unsigned faces(Index root) const { return faces_[root]; }
  bool any_percolates() const {
    return std::ranges::any_of(faces_, [](unsigned faces) { return std::popcount(faces) > 1; });
  }

  Index root(Index cluster) {
    while (parents_[cluster] != cluster) {
      cluster = parents_[cluster] = parents_[parents_[cluster]];
    }
    return cluster;
  }

  void join(Index first, Index second) {
    const Index kept = root(first);
    const Index merged = root(second);
    parents_[merged] = kept;
    faces_[kept] |= faces_[merged];
  }

  /// Joins the runs that overlap once the first are moved by `shift` cells.
  void join_overlaps(const std::vector<Run>& first, Index shift, const std::vector<Run>& second) {
    for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
      const Range moved{a->cells.begin + shift, a->cells.end + shift};
      if (!moved.clipped(b->cells).empty()) {
        join(a->cluster, b->cluster);
      }
      ++(moved.end < b->cells.end ? a : b);
    }
  }

 private:
  std::vector<unsigned> faces_;
  std::vector<Index> parents_;
};

Connections::Connections(const Edges& edges, const Conductors& conductors, int z,
                         const Label* labels)
    : has_planes_(true) {
  const Layout& layout = edges.layout;
  const auto conducts = [&](Label label) { return conductors[label]; };
  std::vector<std::pair<Index, Index>> wrapped;
  for (int y = 0; y < layout.ny; ++y) {
    const Label* row = labels + y * layout.pitch;
    const Label* row_end = row + layout.nx;
    const Index first_run = std::ssize(bottom_);
    for (const Label* begin = std::find_if(row, row_end, conducts); begin != row_end;) {
      const Label* end = std::find_if_not(begin, row_end, conducts);
      bottom_.push_back({{begin - labels, end - labels}, std::ssize(bottom_)});
      faces_.push_back(edges.faces_at(0, static_cast<int>(begin - row)) |
                       edges.faces_at(0, static_cast<int>(end - row) - 1) | edges.faces_at(1, y) |
                       edges.faces_at(2, z));
      begin = std::find_if(end, row_end, conducts);
    }
    if (edges.periodic[0] && conducts(row[0]) && conducts(row_end[-1])) {
      wrapped.emplace_back(first_run, std::ssize(bottom_) - 1);
    }
  }
  Clusters clusters(faces_);
  for (const auto& [first, last] : wrapped) {
    clusters.join(first, last);
  }
  clusters.join_overlaps(bottom_, layout.pitch, bottom_);
  if (edges.periodic[1]) {
    clusters.join_overlaps(bottom_, (layout.ny - 1) * layout.pitch, bottom_);
  }
  top_ = bottom_;
  settle(clusters);
}

void Connections::stack(const Connections& upper) {
  if (percolates_ || !upper.has_planes_) {
    return;
  }
  if (upper.percolates_ || !has_planes_) {
    *this = upper;
    return;
  }
  const auto renumbered = [first = std::ssize(faces_)](std::vector<Run> runs) {
    for (Run& run : runs) {
      run.cluster += first;
    }
    return runs;
  };
  faces_.insert(faces_.end(), upper.faces_.begin(), upper.faces_.end());
  Clusters clusters(faces_);
  clusters.join_overlaps(top_, 0, renumbered(upper.bottom_));
  top_ = renumbered(upper.top_);
  settle(clusters);
}

void Connections::close_ring() {
  Clusters clusters(faces_);
  clusters.join_overlaps(top_, 0, bottom_);
  settle(clusters);
}

void Connections::settle(Clusters& clusters) {
  percolates_ = percolates_ || clusters.any_percolates();
  std::vector<Index> numbers(clusters.size(), -1);
  faces_.clear();
  for (std::vector<Run>* runs : {&bottom_, &top_}) {
    for (Run& run : *runs) {
      const Index root = clusters.root(run.cluster);
      if (numbers[root] < 0) {
        numbers[root] = std::ssize(faces_);
        faces_.push_back(clusters.faces(root));
      }
      run.cluster = numbers[root];
    }
  }
}

std::string Connections::bytes() const {
  const std::array<Index, 3> head{percolates_ ? 1 : 0, std::ssize(bottom_), std::ssize(top_)};
  return std::string(bytes_of<Index>(head))
      .append(bytes_of<Run>(bottom_))
      .append(bytes_of<Run>(top_))
      .append(bytes_of<unsigned>(faces_));
}

Connections::Connections(std::string_view bytes) : has_planes_(true) {
  const auto take = [&bytes](std::size_t count) {
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  const std::vector<Index> head = values_in<Index>(take(3 * sizeof(Index)));
  percolates_ = head[0] != 0;
  bottom_ = values_in<Run>(take(head[1] * sizeof(Run)));
  top_ = values_in<Run>(take(head[2] * sizeof(Run)));
  faces_ = values_in<unsigned>(bytes);
}

}  // namespace spillway::conduction
