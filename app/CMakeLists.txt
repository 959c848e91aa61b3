add_executable(spillway
  bench_command.cpp
  bench_decks.cpp
  compare_command.cpp
  deck_commands.cpp
  general_heat.cpp
  info_command.cpp
  launcher.cpp
  main.cpp
  plan_text.cpp
  progress.cpp
  setup_progress.cpp
  stop_signals.cpp
  time_limit.cpp)
spillway_kernel_list(spillway bench_kernels.cpp)
target_link_libraries(spillway PRIVATE spillway_run CLI11::CLI11 nlohmann_json::nlohmann_json)
