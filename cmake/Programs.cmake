# How meander's own programs are built. None of this reaches a program that only uses the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(meander-program INTERFACE)
target_link_libraries(meander-program INTERFACE meander::meander)
if(NOT MSVC)
    target_compile_options(meander-program INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES ^12)
    # GCC 12 warns about its own AVX-512 headers, thousands of times (its bug 105593).
    target_compile_options(meander-program INTERFACE -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
if(MEANDER_SANITIZE)
    target_compile_options(meander-program INTERFACE -fsanitize=${MEANDER_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(meander-program INTERFACE -fsanitize=${MEANDER_SANITIZE})
endif()

# Compiles a target's files as one, since most of the time goes to the headers and templates that they share.
function(meander_compile_together target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(meander_link_cli11 target)
    find_package(CLI11 2.1 QUIET)
    meander_link_headers(${target} PRIVATE CLI11::CLI11 cli11 https://github.com/CLIUtils/CLI11.git v2.1.2 include)
endfunction()

function(meander_link_json target scope)
    find_package(nlohmann_json 3.9 QUIET)
    meander_link_headers(${target} ${scope} nlohmann_json::nlohmann_json json https://github.com/nlohmann/json.git
        v3.11.2 single_include)
endfunction()

# For <meander/io/read_any_graph.hpp>.
function(meander_link_formats target scope)
    find_package(ZLIB REQUIRED)
    target_link_libraries(${target} ${scope} ZLIB::ZLIB)
    find_package(pugixml 1.11 QUIET)
    meander_link_headers(${target} ${scope} pugixml::pugixml pugixml https://github.com/zeux/pugixml.git v1.13 src)
    if(NOT TARGET pugixml::pugixml)
        target_compile_definitions(${target} ${scope} PUGIXML_HEADER_ONLY)
    endif()
endfunction()
