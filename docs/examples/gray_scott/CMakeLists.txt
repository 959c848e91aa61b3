add_library(gray_scott STATIC gray_scott.cpp)
spillway_kernel_list(gray_scott kernels.cpp)
target_link_libraries(gray_scott PUBLIC spillway_solvers)
