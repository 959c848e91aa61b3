#include "solvers/conduction/sample.hpp"

#include <utility>

#include "solvers/label_counts.hpp"

namespace spillway::conduction {
namespace {

constexpr Index chunk_cells = Index{1} << 20;
constexpr Index chunks_at_once = 16;

}  // namespace

Sample::Sample(const Settings& settings, FieldStore& store, FieldId labels)
    : settings_(&settings), labels_(labels), counts_(settings.conductivities.size()) {
  const Layout layout = settings.stored.layout;
  chunk_planes_ = std::clamp<Index>(chunk_cells / layout.plane_stride(), 1, ceil_div(layout.nz, 4));
  LabelCounter counter(layout);
  read(store, [&](Range planes, const Label* data) {
    counter.add(planes.size(), data);
    for (const int axis : settings.axes) {
      std::vector<Stack> stacks = chunks(axis, planes, data);
      std::vector<Outline> outlines(stacks.size());
      parallel_for(std::ssize(stacks), planes.size() * layout.plane_cells(), [&](Index chunk) {
        outlines[chunk] = std::exchange(stacks[chunk], {}).outline();
      });
      for (Outline& outline : outlines) {
        outlines_[axis].add(std::move(outline));
      }
    }
  });
  std::copy_n(counter.total(store.ranks()).begin(), counts_.size(), counts_.begin());
  for (const int axis : settings.axes) {
    join_ranks(axis, store.ranks());
  }
}

void Sample::read(FieldStore& store, const std::function<void(Range, const Label*)>& work) const {
  const Index stride = settings_->stored.layout.plane_stride();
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

std::vector<Stack> Sample::chunks(int axis, Range planes, const Label* labels) const {
  const Edges edges = edges_along(*settings_, axis);
  const Index stride = edges.layout.plane_stride();
  Conductors conductors{};
  std::ranges::transform(settings_->conductivities, conductors.begin(),
                         [](double conductivity) { return conductivity > 0; });
  std::vector<Stack> stacks(ceil_div(planes.size(), chunk_planes_));
  parallel_for(std::ssize(stacks), planes.size() * stride, [&](Index chunk) {
    for (Index i = chunk * chunk_planes_; i < std::min((chunk + 1) * chunk_planes_, planes.size());
         ++i) {
      stacks[chunk].add_plane(edges, conductors, static_cast<int>(planes.begin + i),
                              labels + i * stride);
    }
  });
  return stacks;
}

void Sample::join_ranks(int axis, Ranks& ranks) {
  const Outline own = outlines_[axis].outline();
  Stack whole;
  for (const std::string& part : ranks.gather(own.bytes())) {
    whole.add(Outline::from_bytes(part));
  }
  if (edges_along(*settings_, axis).periodic[2]) {
    whole.close_ring();
  }
  percolates_[axis] = ranks.lead_says(whole.outline().percolates);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<std::uint8_t> faces =
        ranks.from_lead(ranks.leads() ? whole.faces_of_part(rank) : std::vector<std::uint8_t>{});
    if (rank == ranks.rank()) {
      outlines_[axis].learn(faces);
    }
  }
}

void Sample::trace(FieldStore& store, int axis,
                   const std::function<void(Range, const VisitRuns&)>& work) {
  Index part = 0;
  read(store, [&](Range planes, const Label* labels) {
    std::vector<Stack> stacks = chunks(axis, planes, labels);
    std::vector<std::vector<std::uint8_t>> faces(stacks.size());
    std::ranges::generate(faces, [&] { return outlines_[axis].faces_of_part(part++); });
    const Index cells = planes.size() * settings_->stored.layout.plane_cells();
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

}  // namespace spillway::conduction
