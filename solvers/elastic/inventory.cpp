#include "solvers/elastic/inventory.hpp"

#include "solvers/elastic/laws.hpp"

namespace spillway::elastic {

void Extremes::take(const Rock& rock, const Rock& stated) {
  vp.take(rock.vp);
  qp.take(rock.qp);
  density.take(rock.density);
  stiffness.take(rock.stiffness());
  slowest.take(stated.slowest(false));
  slowest_at_all.take(stated.slowest(true));
  const bool is_solid = rock.matter() == Matter::solid;
  if (is_solid) {
    vs.take(rock.vs);
    qs.take(rock.qs);
    speed_ratio.take(rock.vp / rock.vs);
  }
  const Laws laws = Laws::of(rock, 0, 0);
  loss.take(laws.bulk.loss);
  loss.take(is_solid ? laws.shear.loss : laws.bulk.loss);
}

void Extremes::take(const Extremes& other) {
  for (const auto member : {&Extremes::vp, &Extremes::vs, &Extremes::qs, &Extremes::speed_ratio,
                            &Extremes::qp, &Extremes::density, &Extremes::stiffness,
                            &Extremes::slowest, &Extremes::slowest_at_all, &Extremes::loss}) {
    (this->*member).take(other.*member);
  }
}

Flaw::Kind Flaw::in(const Rock& rock) {
  constexpr double least_quality = 4;
  constexpr double most_loss = 0.2;
  if (rock.matter() == Matter::empty) {
    return none;
  }
  if (rock.bulk_modulus() <= 0) {
    return rock.vs > rock.vp ? swapped : no_bulk_modulus;
  }
  if (rock.qp < least_quality) {
    return low_qp;
  }
  if (rock.vs > 0 && rock.qs < least_quality) {
    return low_qs;
  }
  return std::abs(Laws::of(rock, 0, 0).bulk.loss) < most_loss ? none : too_unlike;
}

bool Inventory::has_only(Matter matter) const {
  return std::ranges::all_of(std::array{Matter::solid, Matter::liquid, Matter::gas, Matter::empty},
                             [&](Matter other) { return has(other) == (other == matter); });
}

Extremes Inventory::joined(bool with_gas) const {
  Extremes all = of(Matter::solid);
  all.take(of(Matter::liquid));
  all.take(with_gas ? of(Matter::gas) : Extremes{});
  return all;
}

void Inventory::take(const Inventory& other) {
  for (std::size_t matter = 0; matter < by_matter.size(); ++matter) {
    by_matter[matter].take(other.by_matter[matter]);
  }
  stated.take(other.stated);
  has_void = has_void || other.has_void;

  first_flaw = first_flaw.kind != Flaw::none ? first_flaw : other.first_flaw;
}

Inventory inventory_of(const Rocks& rocks, const decltype(Rocks::recipe)& stated, Ranks& ranks) {
  return rocks.ranges<Inventory>(ranks,
                                 [&](Inventory& found, auto values, const Triple<Index>& node) {
                                   const Rock said = stated(values);
                                   if (const Flaw::Kind kind = Flaw::in(said); kind != Flaw::none) {
                                     found.take({.first_flaw = {kind, said, node}});
                                     return;
                                   }
                                   if (said.matter() != Matter::empty) {
                                     found.stated.take(said);
                                   }
                                   const Rock rock = rocks.recipe(values);
                                   if (rock.matter() == Matter::empty) {
                                     found.has_void = true;
                                   } else {
                                     found.by_matter[static_cast<int>(rock.matter())].take(
                                         rock, said.is_dense() == rock.is_dense() ? said : rock);
                                   }
                                 });
}

}  // namespace spillway::elastic
