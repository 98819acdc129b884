# How meander's own programs are built. None of this reaches a program that only uses the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # The loop passes of -O3 make meander faster. Its wider inlining does not, and takes a fifth of the build.
    string(REPLACE -O3 "-O2 -fvect-cost-model=dynamic -fpeel-loops -funswitch-loops -fsplit-loops -fversion-loops-for-strides"
        CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(meander-flags INTERFACE)
if(NOT MSVC)
    target_compile_options(meander-flags INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES ^12)
    # GCC 12 warns about its own AVX-512 headers, thousands of times (its bug 105593).
    target_compile_options(meander-flags INTERFACE -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
if(MEANDER_SANITIZE)
        # Without any optimisation, the kernels take ten times as long.
    target_compile_options(meander-flags INTERFACE -O1 -fsanitize=${MEANDER_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(meander-flags INTERFACE -fsanitize=${MEANDER_SANITIZE})
endif()

target_link_libraries(meander-compiled PRIVATE meander-flags)
set_target_properties(meander-compiled PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
target_precompile_headers(meander-compiled PRIVATE <meander/graph/graph.hpp> <filesystem> <variant>)

add_library(meander-program INTERFACE)
target_link_libraries(meander-program INTERFACE meander::compiled meander-flags)

# Compiles a target's files as one, since most of the time goes to the headers that they share.
function(meander_compile_together target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# For a program that only parses, calls and prints. The linker keeps the first copy of an inline function, so the
# program must inline too, or the library would call its slow copies.
function(meander_optimize_little target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O1)
    endif()
endfunction()

function(meander_link_cli11 target)
    find_package(CLI11 2.1 QUIET)
    meander_link_headers(${target} PRIVATE CLI11::CLI11 cli11 https://github.com/CLIUtils/CLI11.git v2.1.2 include)
endfunction()

# Our own programs need every format, so what is missing is downloaded.
function(meander_link_json target scope)
    find_package(nlohmann_json 3.9 QUIET)
    meander_link_headers(${target} ${scope} nlohmann_json::nlohmann_json json https://github.com/nlohmann/json.git
        v3.11.2 single_include)
endfunction()

find_package(ZLIB REQUIRED)
meander_link_json(meander-compiled PRIVATE)
find_package(pugixml 1.11 QUIET)
meander_link_headers(meander-compiled PRIVATE pugixml::pugixml pugixml https://github.com/zeux/pugixml.git v1.13 src)
if(NOT TARGET pugixml::pugixml)
    target_compile_definitions(meander-compiled PRIVATE PUGIXML_HEADER_ONLY)
endif()
