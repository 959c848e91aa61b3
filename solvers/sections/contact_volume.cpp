#include "solvers/sections/contact_volume.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "io/field/repeated_volume.hpp"

namespace spillway {
namespace {

using formula::BlockValues;
using formula::CellBox;

bool box_holds(const CellBox& box, const Triple<Index>& cell) {
  return box[0].contains(cell[0]) && box[1].contains(cell[1]) && box[2].contains(cell[2]);
}

class ContactVolume final : public Volume {
 public:
  ContactVolume(const formula::CellMeans& means, Volume& labels, ContactRule rule)
      : means_(means),
        plain_(repeated(means.volume(), labels.shape())),
        labels_(labels),
        rule_(std::move(rule)),
        all_{Range{0, labels.shape()[0]}, {0, labels.shape()[1]}, {0, labels.shape()[2]}} {}

  Triple<Index> shape() const override { return labels_.shape(); }

  void read(const Block& block, std::span<double> values) override {
    plain_->read(block, values);
    std::vector<Triple<Index>> cells;
    find_sharp_cells(all_, around(block, 1), cells);
    if (cells.empty()) {
      return;
    }
    const CellBox seen = around(block, 2);
    std::vector<double> held(formula::cells_in(seen));
    const BlockValues labels{{seen[1], seen[2]}, shape()[0], held};
    labels_.read(labels.block, held);

    constexpr Index work_in_a_cell = 256;
    std::vector<std::optional<Sharing>> sharings(cells.size());
    parallel_for(std::ssize(cells), work_in_a_cell * std::ssize(cells), [&](Index i) {
      if (const std::optional<Contact> contact = contact_at(cells[i], labels)) {
        sharings[i] = rule_(*contact);
      }
    });
    const BlockValues out{block, shape()[0], values};
    const CellBox own = around(block, 0);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (sharings[i] && box_holds(own, cells[i])) {
        out.at(cells[i][0], cells[i][1], cells[i][2]) = sharings[i]->kept;
      }
    }
    for (const std::optional<Sharing>& sharing : sharings) {
      if (!sharing) {
        continue;
      }
      for (const auto& [cell, amount] : sharing->given) {
        if (box_holds(own, cell)) {
          out.at(cell[0], cell[1], cell[2]) += amount;
        }
      }
    }
  }

 private:
  CellBox around(const Block& block, Index cells) const {
    return {all_[0], all_[1].clipped({block.y.begin - cells, block.y.end + cells}),
            all_[2].clipped({block.z.begin - cells, block.z.end + cells})};
  }

  bool may_be_sharp(const formula::Bounds& bounds) const {
    const double usual = means_.overall().magnitude;
    double change = 0;
    for (int axis = 0; axis < 3; ++axis) {
      change += bounds.breaks[axis] ? HUGE_VAL : bounds.slope[axis] * means_.grid().spacing[axis];
    }
    return bounds.values.width() > 1e-6 * usual &&
           change > std::max(bounds.values.least(), usual) / 2;
  }

  /// They come from one fixed tree of boxes, so their order does not depend on what is `wanted`.
  void find_sharp_cells(const CellBox& box, const CellBox& wanted,
                        std::vector<Triple<Index>>& cells) const {
    if (box[1].clipped(wanted[1]).empty() || box[2].clipped(wanted[2]).empty()) {
      return;
    }
    const formula::Bounds bounds = means_.bounds_in(box);
    if (!may_be_sharp(bounds)) {
      return;
    }
    if (formula::cells_in(box) == 1) {
      cells.push_back({box[0].begin, box[1].begin, box[2].begin});
      return;
    }
    for (const CellBox& half : formula::halves_of(box, means_.axis_to_halve(box, bounds))) {
      find_sharp_cells(half, wanted, cells);
    }
  }

  std::optional<Contact> contact_at(const Triple<Index>& cell, const BlockValues& labels) const {
    const auto label_at = [&](const Triple<Index>& at) {
      return static_cast<int>(labels.at(at[0], at[1], at[2]));
    };
    Contact contact{cell, label_at(cell)};
    bool mixed = false;
    for (int number = 0; number < 27; ++number) {
      const Triple<Index> next{cell[0] + number % 3 - 1, cell[1] + number / 3 % 3 - 1,
                               cell[2] + number / 9 - 1};
      if (next != cell && box_holds(all_, next)) {
        contact.neighbours.push_back({next, label_at(next)});
        mixed = mixed || label_at(next) != contact.label;
      }
    }
    return mixed ? std::optional(std::move(contact)) : std::nullopt;
  }

  formula::CellMeans means_;
  std::unique_ptr<Volume> plain_;
  Volume& labels_;
  ContactRule rule_;
  CellBox all_;
};

}  // namespace

void Sharing::give(const Contact& from, double amount,
                   const std::function<bool(const Contact::Neighbour&)>& wanted) {
  constexpr Index unwanted = 4;
  const auto distance = [&](const Contact::Neighbour& one) {
    Index steps = 0;
    for (int axis = 0; axis < 3; ++axis) {
      steps += std::abs(one.cell[axis] - from.cell[axis]);
    }
    return wanted(one) ? steps : unwanted;
  };
  const Index nearest = distance(std::ranges::min(from.neighbours, {}, distance));
  const auto count = static_cast<double>(std::ranges::count(from.neighbours, nearest, distance));
  for (const Contact::Neighbour& one : from.neighbours) {
    if (distance(one) == nearest) {
      given.emplace_back(one.cell, amount / count);
    }
  }
}

std::unique_ptr<Volume> with_contacts(const formula::CellMeans& means, Volume& labels,
                                      ContactRule rule) {
  return std::make_unique<ContactVolume>(means, labels, std::move(rule));
}

}  // namespace spillway
