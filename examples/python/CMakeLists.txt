# pip builds this; see docs/python.md.
cmake_minimum_required(VERSION 3.21)
project(meander-python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
if(NOT TARGET meander-program)
    add_subdirectory(../.. meander)
    include(../../cmake/Programs.cmake)
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE meander-program)
meander_compile_together(_core)
install(TARGETS _core LIBRARY DESTINATION meander)
