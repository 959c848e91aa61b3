#pragma once

#include <complex>

#include "solvers/elastic/rock.hpp"
#include "solvers/propagation/power_law.hpp"

namespace spillway::elastic {

/// A rock's two moduli, each as the law of a wave that felt it alone. They relax apart.
struct Laws {
  PowerLaw bulk;
  PowerLaw shear;

  /// At that `frequency`, if the rock's speeds are those at the `reference`. A reference of 0 is
  /// the frequency itself.
  static Laws of(const Rock& rock, double reference, double frequency) {
    if (rock.qp >= lossless && (rock.vs == 0 || rock.qs >= lossless)) {
      return {{std::sqrt(rock.bulk_modulus() / rock.density)}, {rock.vs}};
    }
    const auto law_of = [&](double speed, double quality) {
      return PowerLaw::of_quality(speed, quality, reference).at(frequency);
    };
    const auto modulus = [](const PowerLaw& law) {
      const std::complex speed = law.velocity / std::complex(1.0, law.loss);
      return speed * speed;
    };
    const PowerLaw shear = law_of(rock.vs, rock.vs > 0 ? rock.qs : lossless);
    const std::complex slowness =
        1.0 / std::sqrt(modulus(law_of(rock.vp, rock.qp)) - 4.0 / 3 * modulus(shear));
    return {PowerLaw::of_loss(1 / slowness.real(), slowness.imag() / slowness.real(), frequency),
            shear};
  }
};

}  // namespace spillway::elastic
