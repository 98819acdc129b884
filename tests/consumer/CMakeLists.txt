cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL "find_package")
    find_package(meander 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
    add_subdirectory(${MEANDER_SOURCE} meander)
else()
    include(FetchContent)
    FetchContent_Declare(meander GIT_REPOSITORY ${MEANDER_URL} GIT_TAG main)
    FetchContent_MakeAvailable(meander)
endif()

get_target_property(imposed meander::meander INTERFACE_COMPILE_OPTIONS)
if(imposed OR TARGET meander-program)
    message(FATAL_ERROR "meander must build nothing and impose no flags as a dependency")
endif()

add_executable(consumer main.cpp)
if(WAY STREQUAL "find_package")
    # Beside OpenMP, if there is one.
    find_package(OpenMP QUIET)
    target_link_libraries(consumer PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endif()

# These two take minutes, so only CI asks for them. All headers in two files show any definition that is not inline.
add_executable(all-headers EXCLUDE_FROM_ALL main.cpp second.cpp)
target_compile_options(all-headers PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/everything.hpp)
find_package(ZLIB QUIET)
find_package(pugixml QUIET)
target_link_libraries(all-headers PRIVATE meander::meander $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB>
    $<TARGET_NAME_IF_EXISTS:pugixml::pugixml>)
add_executable(compiled EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(compiled PRIVATE meander::compiled)
target_link_libraries(consumer PRIVATE meander::meander)
