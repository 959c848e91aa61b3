#include "solvers/relaxation/clusters.hpp"

#include <bit>
#include <utility>

#include "engine/ranks.hpp"

namespace spillway::relaxation {

Index Clusters::add(unsigned faces) {
  faces_.push_back(static_cast<std::uint8_t>(faces));
  return parents_.emplace_back(size());
}

void Clusters::touch(Index cluster, unsigned faces) {
  faces_[root(cluster)] |= static_cast<std::uint8_t>(faces);
}

Index Clusters::root(Index cluster) {
  while (parents_[cluster] != cluster) {
    cluster = parents_[cluster] = parents_[parents_[cluster]];
  }
  return cluster;
}

void Clusters::join(Index first, Index second) {
  touch(first, faces(second));
  const Index kept = root(first);
  parents_[root(second)] = kept;
}

void Clusters::join_overlaps(const std::vector<VoxelRun>& first, Index shift,
                             const std::vector<VoxelRun>& second) {
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
    const Range moved{a->begin + shift, a->end + shift};
    if (!moved.clipped({b->begin, b->end}).empty()) {
      join(a->cluster, b->cluster);
    }
    ++(moved.end < b->end ? a : b);
  }
}

std::string Outline::bytes() const {
  const std::array<Index, 3> head{percolates ? 1 : 0, std::ssize(bottom), std::ssize(top)};
  return std::string(bytes_of<Index>(head))
      .append(bytes_of<VoxelRun>(bottom))
      .append(bytes_of<VoxelRun>(top))
      .append(bytes_of<std::uint8_t>(faces));
}

Outline Outline::from_bytes(std::string_view bytes) {
  const auto take = [&bytes](std::size_t count) {
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  const std::vector<Index> head = values_in<Index>(take(3 * sizeof(Index)));
  return {values_in<VoxelRun>(take(head[1] * sizeof(VoxelRun))),
          values_in<VoxelRun>(take(head[2] * sizeof(VoxelRun))), values_in<std::uint8_t>(bytes),
          head[0] != 0};
}

void Stack::add_plane(const Edges& edges, const Conductors& conductors, int z,
                      const Label* labels) {
  const Layout& layout = edges.layout;
  const auto conducts = [&](Label label) { return conductors[label]; };
  std::vector<VoxelRun>& runs = planes_.emplace_back();
  for (int y = 0; y < layout.ny; ++y) {
    const Label* row = labels + y * layout.pitch;
    const Label* row_end = row + layout.nx;
    const Index first_in_row = clusters_.size();
    for (const Label* begin = std::find_if(row, row_end, conducts); begin != row_end;) {
      const Label* end = std::find_if_not(begin, row_end, conducts);
      const unsigned faces = edges.faces_at(0, static_cast<int>(begin - row)) |
                             edges.faces_at(0, static_cast<int>(end - row) - 1) |
                             edges.faces_at(1, y) | edges.faces_at(2, z);
      runs.push_back({static_cast<std::uint32_t>(begin - labels),
                      static_cast<std::uint32_t>(end - labels), clusters_.add(faces)});
      begin = std::find_if(end, row_end, conducts);
    }
    if (edges.periodic[0] && conducts(row[0]) && conducts(row_end[-1])) {
      clusters_.join(first_in_row, runs.back().cluster);
    }
  }
  clusters_.join_overlaps(runs, layout.pitch, runs);
  if (edges.periodic[1]) {
    clusters_.join_overlaps(runs, (layout.ny - 1) * layout.pitch, runs);
  }
  put_on_top(runs, runs);
}

void Stack::add(Outline upper) {
  const Index first = clusters_.size();
  for (const unsigned faces : upper.faces) {
    clusters_.add(faces);
  }
  parts_.push_back({first, clusters_.size()});
  for (std::vector<VoxelRun>* runs : {&upper.bottom, &upper.top}) {
    for (VoxelRun& run : *runs) {
      run.cluster += first;
    }
  }
  percolates_ = percolates_ || upper.percolates;
  put_on_top(std::move(upper.bottom), std::move(upper.top));
}

void Stack::put_on_top(std::vector<VoxelRun> bottom, std::vector<VoxelRun> top) {
  clusters_.join_overlaps(top_, 0, bottom);
  if (std::exchange(empty_, false)) {
    bottom_ = std::move(bottom);
  }
  top_ = std::move(top);
}

Outline Stack::outline() {
  Outline shown{bottom_, top_, {}, percolates_};
  for (Index cluster = 0; cluster < clusters_.size() && !shown.percolates; ++cluster) {
    shown.percolates = std::popcount(clusters_.faces(cluster)) > 1;
  }
  std::vector<Index> numbers(clusters_.size(), -1);
  for (std::vector<VoxelRun>* runs : {&shown.bottom, &shown.top}) {
    for (VoxelRun& run : *runs) {
      Index& number = numbers[clusters_.root(run.cluster)];
      if (number < 0) {
        number = std::ssize(shown.faces);
        shown.faces.push_back(static_cast<std::uint8_t>(faces(run)));
      }
      run.cluster = number;
    }
  }
  return shown;
}

void Stack::learn(const std::vector<std::uint8_t>& faces) {
  const Outline shown = outline();
  for (std::size_t i = 0; i < bottom_.size(); ++i) {
    clusters_.touch(bottom_[i].cluster, faces[shown.bottom[i].cluster]);
  }
  for (std::size_t i = 0; i < top_.size(); ++i) {
    clusters_.touch(top_[i].cluster, faces[shown.top[i].cluster]);
  }
}

std::vector<std::uint8_t> Stack::faces_of_part(Index part) {
  std::vector<std::uint8_t> faces;
  for (Index cluster = parts_[part].begin; cluster < parts_[part].end; ++cluster) {
    faces.push_back(static_cast<std::uint8_t>(clusters_.faces(cluster)));
  }
  return faces;
}

}  // namespace spillway::relaxation
