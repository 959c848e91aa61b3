add_library(spillway_run STATIC
  admission.cpp
  background_writer.cpp
  budgets.cpp
  checkpointer.cpp
  deadline.cpp
  estimate.cpp
  folder_checks.cpp
  history.cpp
  identity.cpp
  job.cpp
  performance.cpp
  pictures.cpp
  planning.cpp
  probes.cpp
  problem.cpp
  recorder.cpp
  resumption.cpp
  runner.cpp
  snapshots.cpp
  summary.cpp
  trace.cpp
  trace_finishing.cpp)
target_link_libraries(spillway_run PUBLIC spillway_solvers PRIVATE nlohmann_json::nlohmann_json)
