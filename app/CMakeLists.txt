add_library(spillway_bench STATIC bench.cpp bench_decks.cpp general_heat.cpp)
spillway_kernel_list(spillway_bench bench_kernels.cpp)
target_link_libraries(spillway_bench PUBLIC spillway_run nlohmann_json::nlohmann_json)

add_executable(spillway
  bench_command.cpp
  caller.cpp
  compare_command.cpp
  deck_commands.cpp
  example_command.cpp
  info_command.cpp
  launcher.cpp
  main.cpp
  plan_text.cpp
  progress.cpp
  schema_command.cpp
  setup_progress.cpp
  stop_signals.cpp
  time_limit.cpp)
file(GLOB shipped_decks CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../inputs/*.toml)
spillway_embed(spillway shipped_decks ${shipped_decks})
target_link_libraries(spillway PRIVATE spillway_bench CLI11::CLI11)
