#include "solvers/elastic/medium_checks.hpp"

#include <fmt/format.h>

#include "solvers/propagation/velocity.hpp"

namespace spillway::elastic {
namespace {

/// `place` is words that follow the values.
void refuse_flaw(const DeckValue& table, Flaw::Kind kind, const Rock& rock,
                 const std::string& place) {
  const std::string speeds =
      fmt::format("vs is {:.5g} m/s and vp is {:.5g}{}", rock.vs, rock.vp, place);
  if (kind == Flaw::swapped) {
    table["vs"].refuse(speeds + (rock.vs > 100 * rock.vp && rock.vp > 0
                                     ? ", which looks like km/s; multiply vp by 1000"
                                     : ", but S waves are the slower, and this would make the bulk "
                                       "modulus negative; check whether vp and vs are swapped"));
  } else if (kind == Flaw::no_bulk_modulus) {
    table["vs"].refuse(speeds +
                       ", which makes the bulk modulus negative or 0; vs must be under 0.866 of "
                       "vp, and in most solids is about 0.58 of it");
  } else if (kind == Flaw::low_qp || kind == Flaw::low_qs) {
    table[kind == Flaw::low_qp ? "qp" : "qs"].refuse(
        fmt::format("it is {:.5g}{}; give 4 or more, and a large one for no loss",
                    kind == Flaw::low_qp ? rock.qp : rock.qs, place));
  } else if (kind == Flaw::too_unlike) {
    table["qp"].refuse(
        fmt::format("it is {:.5g} and qs is {:.5g}, where {}; no bulk modulus can relax so much, "
                    "so give a qp nearer to qs",
                    rock.qp, rock.qs, speeds));
  }
}

void check_pairs_of_quality(const DeckValue& table, bool has_solid) {
  if (table["qs"] && !table["qp"]) {
    table["qp"].refuse("missing, though qs is given; give both, such as qp = 2 qs in rock");
  }
  if (table["qp"] && !table["qs"] && has_solid) {
    table["qs"].refuse("missing, though qp is given; give both, such as qs = qp / 2 in rock");
  }
}

void warn_of_slips(const DeckValue& table, const Extremes& found) {
  constexpr double softer_than_mud = 200;
  if (found.vp.empty()) {
    return;
  }
  warn_of_units(table["vp"], found.vp.high);
  if (!found.vs.empty() && found.speed_ratio.low > softer_than_mud) {
    table["vs"].warn(
        fmt::format("it is at most {:.4g} m/s where vp is {:.4g} or more, which looks like km/s; "
                    "multiply by 1000, or give 0 for a fluid",
                    found.vs.high, found.vp.low));
  }
  // A model in km/s is usually in g/cm^3 too.
  const double unit = found.vp.high < 20 ? 1000 : 1;
  warn_of_density(table["density"], found.density, {unit * found.vp.low, unit * found.vp.high});
  if (found.loss.low < -0.05 * found.loss.high) {
    table["qp"].warn(
        "it is more than 3/4 (vp / vs)^2 times qs, so squeezing would release energy, and a body "
        "that rings may grow; lower it to that");
  }
}

}  // namespace

void check_inventory(const DeckValue& section, const Inventory& inventory, const Grid& grid) {
  check_pairs_of_quality(section, inventory.has(Matter::solid) || inventory.first_flaw.rock.vs > 0);
  const auto& [kind, rock, node] = inventory.first_flaw;
  refuse_flaw(section, kind, rock,
              fmt::format(" at [{:.6g}, {:.6g}, {:.6g}]", grid.centre(0, node[0]),
                          grid.centre(1, node[1]), grid.centre(2, node[2])));
  warn_of_slips(section, inventory.stated);
}

void check_material(const DeckValue& table, const Rock& rock) {
  check_pairs_of_quality(table, rock.matter() == Matter::solid);
  refuse_flaw(table, Flaw::in(rock), rock, "");
  if (rock.matter() != Matter::empty) {
    Extremes own;
    own.take(rock);
    warn_of_slips(table, own);
  }
}

}  // namespace spillway::elastic
