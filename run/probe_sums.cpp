#include "run/probe_sums.hpp"

#include <cmath>

#include "run/blow_up.hpp"

namespace spillway {

ProbeSums::ProbeSums(Equation& equation, FieldId field)
    : equation_(equation), field_(field), values_(std::ssize(equation.receivers.positions)) {
  const Layout& layout = equation.stored.layout;
  const Positions& positions = equation.receivers.positions;
  std::vector<Tap> taps;
  std::vector<std::pair<PlaneSum, Index>> sums;
  const auto add_value = [&](Index value, const PointWeights& along, Index row = 0) {
    const auto add_taps = [&](int storage_axis, Index stride, Index shift) {
      const Index first = std::ssize(taps);
      for (const CellWeight& part : along[layout.user_axis[storage_axis]]) {
        taps.push_back({(part.cell + shift) * stride, part.weight});
      }
      return Range{first, std::ssize(taps)};
    };
    const Range columns = add_taps(0, 1, 0);
    const Range rows = add_taps(1, layout.pitch, row);
    for (const CellWeight& z : along[layout.user_axis[2]]) {
      sums.emplace_back(PlaneSum{static_cast<int>(z.cell), z.weight, columns, rows}, value);
    }
  };
  for (Index point = 0; point < std::ssize(positions); ++point) {
    std::optional<CellProbe> probe = equation.cell_probe(field, point);
    if (!probe) {
      add_value(point, equation.weights_at(field, positions[point]),
                equation.receivers.row_of(point));
      continue;
    }
    derived_.push_back(
        {point, {values_, values_ + std::ssize(probe->cells)}, std::move(probe->read)});
    for (const Triple<Index>& cell : probe->cells) {
      add_value(values_++, {std::vector<CellWeight>{{cell[0], 1}}, {{cell[1], 1}}, {{cell[2], 1}}});
    }
  }
  std::stable_sort(sums.begin(), sums.end(),
                   [](const auto& a, const auto& b) { return a.first.z < b.first.z; });
  for (const auto& [sum, owner] : sums) {
    sums_.push_back(sum);
    owners_.push_back(owner);
  }
  sum_table_ = equation.tables.add(sums_);
  tap_table_ = equation.tables.add(taps);
}

Range ProbeSums::sums_in(Range planes) const {
  const auto sums_below = [this](Index z) {
    return std::partition_point(sums_.begin(), sums_.end(),
                                [z](const PlaneSum& sum) { return sum.z < z; }) -
           sums_.begin();
  };
  return {sums_below(planes.begin), sums_below(planes.end)};
}

RecordStage ProbeSums::stage(Range owned) const {
  const Range own = sums_in(owned);
  const auto sums = [this, own](StageCall& call) {
    const Range here = sums_in(call.planes());
    return here.empty() ? TapSums{}
                        : TapSums{call.table(sum_table_) + here.begin, here.size(),
                                  call.table(tap_table_), call.record<double>(here.within(own))};
  };
  const auto launch = [this, sums](StageCall& call) {
    if (const TapSums here = sums(call); here.count > 0) {
      with_real(equation_.grid().precision, [&]<class Real>(Real) {
        call.launch_aside(SumTaps<StoredCells<Real>>{here, {call.read<Real>(field_)}});
      });
    }
  };
  return {{.reads = {{field_}}, .launch = launch, .coverage = 0},
          own.size() * Index{sizeof(double)},
          sums};
}

void ProbeSums::read(std::span<const std::byte> record, Instant instant,
                     std::vector<double>& values) const {
  const FieldSpec& field = equation_.fields()[field_];
  const std::span partial_sums = span_of<double>(record);
  const std::size_t before = values.size();
  values.resize(before + values_, field.reference);
  const std::span own = std::span(values).subspan(before);
  for (std::size_t sum = 0; sum < sums_.size(); ++sum) {
    if (!std::isfinite(partial_sums[sum])) {
      const Positions& positions = equation_.receivers.positions;
      throw BlowUp(field.name, instant,
                   owners_[sum] < std::ssize(positions)
                       ? place_text(equation_.grid(), positions[owners_[sum]])
                       : "");
    }
    own[owners_[sum]] += partial_sums[sum];
  }
  for (const Derived& probe : derived_) {
    own[probe.receiver] =
        probe.read(own.subspan(probe.values.begin, probe.values.size()), instant.step);
  }
  values.resize(before + equation_.receivers.positions.size());
}

}  // namespace spillway
