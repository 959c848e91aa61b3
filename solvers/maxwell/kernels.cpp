#include "kernels/instantiate.hpp"
#include "solvers/maxwell/poles.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPILLWAY_MAXWELL_MEDIA(Media)                            \
  SPILLWAY_KERNEL(GeneralSweep<maxwell::ElectricUpdate<Media>>); \
  SPILLWAY_KERNEL(GeneralSweep<maxwell::MagneticUpdate<Media>>); \
  SPILLWAY_KERNEL(GeneralSweep<maxwell::PoleUpdate<Media, 1>>);  \
  SPILLWAY_KERNEL(GeneralSweep<maxwell::PoleUpdate<Media, 2>>)
// NOLINTEND(bugprone-macro-parentheses)

namespace spillway {

SPILLWAY_MAXWELL_MEDIA(maxwell::Labelled<float>);
SPILLWAY_MAXWELL_MEDIA(maxwell::Labelled<double>);
SPILLWAY_MAXWELL_MEDIA(maxwell::Graded<float>);
SPILLWAY_MAXWELL_MEDIA(maxwell::Graded<double>);

}  // namespace spillway
