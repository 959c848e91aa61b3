#pragma once

#include "solvers/elastic/rock.hpp"
#include "solvers/propagation/property.hpp"

namespace spillway::elastic {

/// What adds up over the parts of a cell. Waves feel the mean density of its dense parts, and their
/// mean compliances. A void or a gas only thins those out, so a surface keeps its place between
/// nodes.
struct Mixture {
  enum Sum { dense, liquid, mass, softness, shear_softness, loss, shear_loss, rigidity, sum_count };

  /// Whether there are sheets of each that the nodes would miss.
  struct Thin {
    bool liquid = false;
    bool crack = false;
    bool bed = false;  ///< Of anything. In 1D all count as such, since no wave runs along them.
  };

  static Mixture of(const Rock& rock);
  void add(const Rock& rock, double part);

  /// `centre` is what lies at the node itself.
  Rock rock(const Rock& centre, Thin thin) const;

  std::array<double, sum_count> sums{};
};

/// The rocks of the five properties' fields. Nodes hold mixtures where a
/// formula jumps or has thin beds, or a file is finer than the grid. The first five inputs are the
/// properties at the nodes.
Rocks mix_fields(const std::vector<Property>& properties, const Grid& grid);

/// The same for `materials`, whose `labels` are the first input. They are mixed if they have
/// `regions`, as in Image.
Rocks mix_materials(const std::vector<Rock>& materials, std::shared_ptr<Volume> labels,
                    const std::vector<std::string>& regions, const std::vector<bool>& thin,
                    const Grid& grid);

}  // namespace spillway::elastic
