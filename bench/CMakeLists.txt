find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.7.1 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(benchmark)
endif()
# Only the baselines use OpenMP, and without it they would be unfairly slow.
find_package(OpenMP REQUIRED)

add_executable(meander-bench main.cpp kernels.cpp embedding.cpp reading.cpp framework.cpp signed.cpp links.cpp)
target_link_libraries(meander-bench PRIVATE meander-program benchmark::benchmark OpenMP::OpenMP_CXX)

add_executable(meander-reproduce reproduce.cpp)
target_link_libraries(meander-reproduce PRIVATE meander-program)
meander_link_json(meander-reproduce PRIVATE)

# Adds a baseline where its header and library are found.
function(meander_optional_baseline name header library)
    find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES suitesparse mkl)
    find_library(${name}_LIBRARY ${library})
    if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
        target_compile_definitions(meander-bench PRIVATE MEANDER_BENCH_${name})
        target_include_directories(meander-bench SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
        target_link_libraries(meander-bench PRIVATE ${${name}_LIBRARY})
    endif()
endfunction()
meander_optional_baseline(GRAPHBLAS GraphBLAS.h graphblas)
meander_optional_baseline(MKL mkl_spblas.h mkl_rt)
