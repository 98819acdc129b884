# pip builds this; see docs/python.md.
cmake_minimum_required(VERSION 3.21)
project(meander-python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
add_subdirectory(../.. meander)
include(../../cmake/Programs.cmake)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE meander-program)
meander_link_formats(_core PRIVATE)
meander_link_json(_core PRIVATE)
# Two halves of about equal cost, as for the command.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP tasks)
set_source_files_properties(native/embedding.cpp native/links.cpp PROPERTIES UNITY_GROUP embedding)
install(TARGETS _core LIBRARY DESTINATION meander)
