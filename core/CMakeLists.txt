add_library(spillway_core STATIC file_descriptor.cpp text.cpp)
target_link_libraries(spillway_core PUBLIC spillway_flags fmt::fmt OpenMP::OpenMP_CXX)
