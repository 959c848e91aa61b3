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
  wave/dispersion.cpp
  wave/injection.cpp
  wave/interpolation.cpp
  wave/layer_choice.cpp
  wave/layers.cpp
  wave/near_field.cpp
  wave/paths.cpp
  wave/sampled_wavelet.cpp
  wave/settings.cpp
  wave/sources.cpp
  wave/spectrum.cpp
  wave/timing.cpp
  wave/trace_correction.cpp
  wave/velocity.cpp
  wave/velocity_file.cpp
  wave/wave.cpp
  wave/wavelet.cpp)
spillway_kernel_list(spillway_solvers wave/kernels.cpp)
spillway_kernel_list(spillway_solvers heat/kernels.cpp)
spillway_kernel_list(spillway_solvers conduction/kernels.cpp)
spillway_kernel_list(spillway_solvers cahn_hilliard/kernels.cpp)
target_link_libraries(spillway_solvers PUBLIC spillway_engine spillway_io
                      PRIVATE nlohmann_json::nlohmann_json)
