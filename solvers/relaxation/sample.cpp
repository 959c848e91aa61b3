#include "solvers/relaxation/sample.hpp"

#include <utility>

#include "solvers/label_counts.hpp"

namespace spillway::relaxation {
namespace {

constexpr Index chunk_cells = Index{1} << 20;
constexpr Index chunks_at_once = 16;

}  // namespace

Sample::Sample(std::map<int, Edges> solves, const std::vector<double>& conductivities,
               FieldStore& store, FieldId labels)
    : solves_(std::move(solves)),
      layout_(solves_.begin()->second.layout),
      labels_(labels),
      counts_(conductivities.size()) {
  std::ranges::transform(conductivities, conductors_.begin(),
                         [](double conductivity) { return conductivity > 0; });
  const Layout layout = layout_;
  chunk_planes_ = std::clamp<Index>(chunk_cells / layout.plane_stride(), 1, ceil_div(layout.nz, 4));
  LabelCounter counter(layout);
  read(store, [&](Range planes, const Label* data) {
    counter.add(planes.size(), data);
    for (const auto& entry : solves_) {
      const int solve = entry.first;
      std::vector<Stack> stacks = chunks(solve, planes, data);
      std::vector<Outline> outlines(stacks.size());
      parallel_for(std::ssize(stacks), planes.size() * layout.plane_cells(), [&](Index chunk) {
        outlines[chunk] = std::exchange(stacks[chunk], {}).outline();
      });
      for (Outline& outline : outlines) {
        outlines_[solve].add(std::move(outline));
      }
    }
  });
  std::copy_n(counter.total(store.ranks()).begin(), counts_.size(), counts_.begin());
  for (const auto& entry : solves_) {
    const int solve = entry.first;
    join_ranks(solve, store.ranks());
  }
}

void Sample::read(FieldStore& store, const std::function<void(Range, const Label*)>& work) const {
  const Index stride = layout_.plane_stride();
  const Index batch = chunk_planes_ * std::clamp<Index>(4 * chunks_at_once * chunk_cells / stride,
                                                        1, chunks_at_once);
  std::vector<Label> labels;
  const ScanSubject subject("the image's clusters");
  Scan scan(store.owned().size());
  for (Index z = store.owned().begin; z < store.owned().end; z += batch) {
    const Range planes = store.owned().clipped({z, z + batch});
    labels.clear();
    store.inspect<Label>(labels_, planes, [&](Range part, const Label* first) {
      labels.insert(labels.end(), first, first + part.size() * stride);
    });
    work(planes, labels.data());
    scan.advance(planes.size());
  }
}

std::vector<Stack> Sample::chunks(int solve, Range planes, const Label* labels) const {
  const Edges edges = solves_.at(solve);
  const Index stride = edges.layout.plane_stride();
  std::vector<Stack> stacks(ceil_div(planes.size(), chunk_planes_));
  parallel_for(std::ssize(stacks), planes.size() * stride, [&](Index chunk) {
    for (Index i = chunk * chunk_planes_; i < std::min((chunk + 1) * chunk_planes_, planes.size());
         ++i) {
      stacks[chunk].add_plane(edges, conductors_, static_cast<int>(planes.begin + i),
                              labels + i * stride);
    }
  });
  return stacks;
}

void Sample::join_ranks(int solve, Ranks& ranks) {
  const Outline own = outlines_[solve].outline();
  Stack whole;
  for (const std::string& part : ranks.gather(own.bytes())) {
    whole.add(Outline::from_bytes(part));
  }
  if (solves_.at(solve).periodic[2]) {
    whole.close_ring();
  }
  percolates_[solve] = ranks.lead_says(whole.outline().percolates);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<std::uint8_t> faces =
        ranks.from_lead(ranks.leads() ? whole.faces_of_part(rank) : std::vector<std::uint8_t>{});
    if (rank == ranks.rank()) {
      outlines_[solve].learn(faces);
    }
  }
}

void Sample::trace(FieldStore& store, int solve,
                   const std::function<void(Range, const VisitRuns&)>& work) {
  Index part = 0;
  read(store, [&](Range planes, const Label* labels) {
    std::vector<Stack> stacks = chunks(solve, planes, labels);
    std::vector<std::vector<std::uint8_t>> faces(stacks.size());
    std::ranges::generate(faces, [&] { return outlines_[solve].faces_of_part(part++); });
    const Index cells = planes.size() * layout_.plane_cells();
    parallel_for(std::ssize(stacks), cells,
                 [&](Index chunk) { stacks[chunk].learn(faces[chunk]); });
    work(planes, [&](Range wanted, const VisitRun& visit) {
      parallel_for(std::ssize(stacks), cells, [&](Index chunk) {
        const Index first = planes.begin + chunk * chunk_planes_;
        const Range here = wanted.clipped({first, first + chunk_planes_});
        for (Index z = here.begin; z < here.end; ++z) {
          for (const VoxelRun& run : stacks[chunk].runs(z - first)) {
            visit(z, {run.begin, run.end}, stacks[chunk].faces(run));
          }
        }
      });
    });
  });
}

}  // namespace spillway::relaxation
