add_library(spillway_core STATIC file_descriptor.cpp scan.cpp text.cpp units.cpp)
target_link_libraries(spillway_core PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(spillway_core PUBLIC spillway_flags fmt::fmt OpenMP::OpenMP_CXX)
