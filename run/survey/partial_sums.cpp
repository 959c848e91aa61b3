#include "run/survey/partial_sums.hpp"

namespace spillway {

PartialSums::PartialSums(const Problem& problem, const Identity& identity)
    : identity_(identity),
      root_{0, problem.equation->survey->count()},
      precision_(problem.grid().precision),
      swapped_(problem.equation->stored.layout.swapped()) {
  const Equation& equation = *problem.equation;
  const Triple<Index> cells = equation.stored.layout.from_user(equation.grid().shape);
  shape_ = {cells[2], cells[1], cells[0], cells[0], value_bytes(precision_)};
  for (const FieldId field : equation.adjoint ? equation.adjoint->sums : FieldIds{}) {
    names_.push_back(equation.fields()[field].name);
  }
}

std::vector<Range> PartialSums::stretches() const {
  // Buffers of this size are reused by the allocator, where larger ones would be mapped anew.
  constexpr Index cells_in_stretch = Index{1} << 20;
  const Index planes = std::max<Index>(cells_in_stretch / (shape_.rows * shape_.columns), 1);
  std::vector<Range> all;
  for (Index first = 0; first < shape_.planes; first += planes) {
    all.push_back({first, std::min(first + planes, shape_.planes)});
  }
  return all;
}

bool PartialSums::covers(Range turns) const {
  for (Index turn = turns.begin; turn < turns.end;) {
    Range node = root_;
    while (!has(node) && node.size() > 1) {
      node = halves_of(node)[halves_of(node)[0].contains(turn) ? 0 : 1];
    }
    if (!has(node)) {
      return false;
    }
    turn = node.end;
  }
  return true;
}

KnownSums PartialSums::from_files(std::size_t sum, Range planes) const {
  return [=, this](Range node) -> std::optional<std::vector<double>> {
    if (!has(node)) {
      return std::nullopt;
    }
    return with_real(precision_, [&]<class Real>(Real) {
      std::vector<Real> values(planes.size() * shape_.rows * shape_.columns);
      checkpoint::Reader(files_.at({node.begin, node.end}))
          .read(names_[sum], shape_, planes, std::as_writable_bytes(std::span(values)).data());
      return std::vector<double>(values.begin(), values.end());
    });
  };
}

void PartialSums::write_nodes(const Destination& destination, const std::vector<Range>& nodes,
                              const Source& source) {
  std::deque<checkpoint::Writer> layouts;
  std::deque<checkpoint::PlaneWriter> contents;
  std::vector<std::vector<checkpoint::Place>> places(nodes.size());
  const auto path_of = [&](Range node) {
    return destination.folder / output_names::partial_sum(node);
  };
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    checkpoint::Writer& file =
        layouts.emplace_back(path_of(nodes[i]), Instant{}, destination.provenance, swapped_);
    identity_.save(file);
    for (const std::string& name : names_) {
      places[i].push_back(file.reserve(name, shape_));
    }
    file.finish_layout();
    contents.emplace_back(path_of(nodes[i]));
  }
  for (std::size_t sum = 0; sum < count() && !nodes.empty(); ++sum) {
    for (const Range planes : stretches()) {
      const KnownSums known = source(sum, planes);
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::vector<double> wide = sum_over(nodes[i], precision_, known);
        with_real(precision_, [&]<class Real>(Real) {
          const std::vector<Real> values(wide.begin(), wide.end());
          contents[i].write(places[i][sum], planes, std::as_bytes(std::span(values)).data());
        });
      }
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    contents[i].finish();
    layouts[i].commit();
    add(nodes[i], path_of(nodes[i]));
  }
}

void PartialSums::write(const Destination& destination, Range turns, const Source& source) {
  write_nodes(destination, highest_nodes(root_, turns, [](Range) { return true; }), source);
}

void PartialSums::merge(const Destination& destination, Range turns) {
  std::vector<Range> nodes =
      highest_nodes(root_, turns, std::bind_front(&PartialSums::covers, this));
  std::erase_if(nodes, std::bind_front(&PartialSums::has, this));
  write_nodes(destination, nodes, std::bind_front(&PartialSums::from_files, this));
  for (const Range node : nodes) {
    std::erase_if(files_, [&](const auto& file) {
      const Range own{file.first.first, file.first.second};
      // Another job's files are its own to keep.
      return own != node && own.clipped(node) == own &&
             file.second == destination.folder / output_names::partial_sum(own) &&
             std::filesystem::remove(file.second);
    });
  }
}

}  // namespace spillway
