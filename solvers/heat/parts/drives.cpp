#include "solvers/heat/parts/drives.hpp"

namespace spillway::heat {
namespace {

double checked_mean(const Signal& signal, Step span) {
  signal.at(span.start + span.length / 2);  // This refuses what is no number, or of the wrong sign.
  return signal.mean_over(span);
}

DriveValues sources_over(const Settings& settings, Step span) {
  const Sources& sources = settings.sources;
  const double history = checked_mean(sources.history, span);
  DriveValues values{
      .field = history * (sources.field_factor ? checked_mean(*sources.field_factor, span) : 1),
      .moving = sources.moving ? history * checked_mean(sources.moving->signal, span) : 0,
      .own = std::vector<double>(settings.materials.size())};
  for (const Sources::Own& own : sources.own) {
    values.own[own.label] = checked_mean(own.density, span) * checked_mean(own.history, span);
  }
  return values;
}

}  // namespace

DriveValues DriveValues::over(const Settings& settings, Step span) {
  DriveValues values = sources_over(settings, span);
  for (int surface = 0; surface < surface_count; ++surface) {
    const Face& face = settings.faces[surface];
    values.surfaces[surface].film = face.is_fixed() ? HUGE_VAL : 0;
    for (std::size_t term = 0; term < face_terms.size(); ++term) {
      if (const Drive* drive = face.terms()[term]) {
        values.surfaces[surface].*face_terms[term] = checked_mean(drive->signal, span);
      }
    }
  }
  return values;
}

DriveValues DriveValues::over(const Settings& settings, const Clock& clock, Index step) {
  DriveValues values = sources_over(settings, clock.step(step));
  for (int surface = 0; surface < surface_count; ++surface) {
    values.surfaces[surface] = settings.faces[surface].over(clock, step);
  }
  return values;
}

DriveRamp::DriveRamp(const Settings& settings, Step span)
    : early_(DriveValues::over(settings, {span.start, span.length / 2})),
      late_(DriveValues::over(settings, {span.start + span.length / 2, span.length / 2})) {}

DriveValues DriveRamp::at(double phase) const {
  const auto go = [way = 2 * phase - 0.5](double& value, double late) {
    value = value == late ? value : std::lerp(value, late, way);
  };
  DriveValues values = early_;
  go(values.field, late_.field);
  go(values.moving, late_.moving);
  for (std::size_t label = 0; label < values.own.size(); ++label) {
    go(values.own[label], late_.own[label]);
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    for (const auto term : face_terms) {
      go(values.surfaces[surface].*term, late_.surfaces[surface].*term);
    }
  }
  return values;
}

}  // namespace spillway::heat
