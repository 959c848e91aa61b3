add_library(spillway_solvers STATIC
  cahn_hilliard/cahn_hilliard.cpp
  cahn_hilliard/rounding.cpp
  cahn_hilliard/settings.cpp
  conduction/clusters.cpp
  conduction/conduction.cpp
  conduction/convergence.cpp
  conduction/results.cpp
  conduction/sample.cpp
  conduction/settings.cpp
  equation.cpp
  heat/heat.cpp
  heat/limits.cpp
  heat/overview.cpp
  heat/probes.cpp
  heat/rounding.cpp
  heat/settings.cpp
  heat/trial.cpp
  heat/voids.cpp
  maxwell/accuracy.cpp
  maxwell/backward_waves.cpp
  maxwell/dipoles.cpp
  maxwell/material.cpp
  maxwell/maxwell.cpp
  maxwell/medium.cpp
  maxwell/pole_sets.cpp
  maxwell/settings.cpp
  maxwell/speeds.cpp
  maxwell/surroundings.cpp
  maxwell/thin_mixture.cpp
  propagation/coarse_grid.cpp
  propagation/dispersion.cpp
  propagation/formula_wavelet.cpp
  propagation/injection.cpp
  propagation/layer_choice.cpp
  propagation/paths.cpp
  propagation/recording.cpp
  propagation/sampled_wavelet.cpp
  propagation/samples.cpp
  propagation/sinc.cpp
  propagation/sources.cpp
  propagation/spectrum.cpp
  propagation/wavelet.cpp
  registry.cpp
  scheme/field.cpp
  scheme/stage.cpp
  scheme/stages.cpp
  sections/averaged_field.cpp
  sections/boundary.cpp
  sections/clock.cpp
  sections/contact_volume.cpp
  sections/file_values.cpp
  sections/grid_section.cpp
  sections/image.cpp
  sections/input_field.cpp
  sections/input_volume.cpp
  sections/placement.cpp
  sections/positions.cpp
  sections/precision.cpp
  sections/receivers_section.cpp
  sections/refinement.cpp
  sections/shapes.cpp
  sections/signal.cpp
  sections/stated_spacing.cpp
  sections/thin_materials.cpp
  sections/voxels.cpp
  wave/accuracy.cpp
  wave/interpolation.cpp
  wave/layers.cpp
  wave/near_field.cpp
  wave/settings.cpp
  wave/timing.cpp
  wave/trace_correction.cpp
  wave/velocity.cpp
  wave/velocity_file.cpp
  wave/wake.cpp
  wave/wave.cpp)
spillway_kernel_list(spillway_solvers maxwell/kernels.cpp)
spillway_kernel_list(spillway_solvers propagation/kernels.cpp)
spillway_kernel_list(spillway_solvers wave/kernels.cpp)
spillway_kernel_list(spillway_solvers heat/kernels.cpp)
spillway_kernel_list(spillway_solvers conduction/kernels.cpp)
spillway_kernel_list(spillway_solvers cahn_hilliard/kernels.cpp)
target_link_libraries(spillway_solvers PUBLIC spillway_engine spillway_io
                      PRIVATE nlohmann_json::nlohmann_json)
