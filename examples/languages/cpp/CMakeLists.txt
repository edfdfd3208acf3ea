cmake_minimum_required(VERSION 3.16)
project(ridge_with_eigen LANGUAGES CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(regfit REQUIRED IMPORTED_TARGET regfit)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(ridge ridge.cpp)
target_compile_features(ridge PRIVATE cxx_std_17)
target_link_libraries(ridge PRIVATE PkgConfig::regfit Eigen3::Eigen)
