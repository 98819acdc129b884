find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v2.13.10 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
endif()

add_library(meander-test-main STATIC support/main.cpp)

target_link_libraries(meander-test-main PUBLIC meander-program Catch2::Catch2)
target_include_directories(meander-test-main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
    target_compile_definitions(meander-test-main PUBLIC MEANDER_CATCH3)
endif()
if(NOT MSVC)
    # The tests' own use of Eigen keeps its assertions, and compiles in half the time of a full optimisation.
    target_compile_options(meander-test-main PUBLIC -O1 -UNDEBUG)
endif()

function(meander_add_tests name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_executable(test-${name} ${sources})
    meander_compile_together(test-${name})
    target_link_libraries(test-${name} PRIVATE meander-test-main)
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

meander_add_tests(foundation core table graph io)
find_package(ZLIB REQUIRED)
target_link_libraries(test-foundation PRIVATE ZLIB::ZLIB)

meander_add_tests(operators linalg walk similarity)
meander_add_tests(embedding eval embed)
meander_add_tests(links learn link)
meander_add_tests(tasks explain community classify anomaly)
meander_add_tests(contracts contracts)
# Make builds the targets on its command line one after another, but the parts of one target in parallel.
add_custom_target(unit-tests)
add_dependencies(unit-tests test-foundation test-operators test-embedding test-links test-tasks)

foreach(instructions avx2 sse2)
    add_test(NAME kernels-${instructions} COMMAND test-operators "*Eigen's*,*sampled product*,*orthonormal*,*tight cluster*")
    set_tests_properties(kernels-${instructions} PROPERTIES ENVIRONMENT MEANDER_INSTRUCTIONS=${instructions})
endforeach()

set(MEANDER_DATA_DIR "" CACHE PATH "The public data sets, for checks against their known values")
if(MEANDER_DATA_DIR)
    meander_add_tests(real-data data)
    target_compile_definitions(test-real-data PRIVATE MEANDER_DATA_DIR="${MEANDER_DATA_DIR}")
endif()

if(MEANDER_BUILD_FUZZER)
    add_executable(meander-fuzz fuzz/parsers.cpp)
    target_link_libraries(meander-fuzz PRIVATE meander-program -fsanitize=fuzzer)
    target_compile_options(meander-fuzz PRIVATE -O1 -UNDEBUG -fsanitize=fuzzer)
    target_compile_options(meander-compiled PRIVATE -fsanitize=fuzzer-no-link)
endif()

if(MEANDER_DISTRIBUTED)
    add_executable(test-distributed distributed/embedding.cpp)
    target_link_libraries(test-distributed PRIVATE meander-test-main meander::distributed)
    # Open MPI stays on shared memory and loopback, and runs more ranks than there are cores, also in a container.
    set(mpiexec ${CMAKE_COMMAND} -E env OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
        OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
        OMPI_MCA_hwloc_base_binding_policy=none OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_NUM_THREADS=1 ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
    foreach(ranks 1 2 4)
        add_test(NAME distributed-${ranks} COMMAND ${mpiexec} ${ranks} $<TARGET_FILE:test-distributed>)
        set_tests_properties(distributed-${ranks} PROPERTIES TIMEOUT 300 RUN_SERIAL ON)
    endforeach()
    add_test(NAME distributed-program
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/distributed/test_program.sh $<TARGET_FILE:meander-mpi-embed> ${mpiexec} 3)
    if(MEANDER_DATA_DIR)
        target_compile_definitions(test-distributed PRIVATE MEANDER_DATA_DIR="${MEANDER_DATA_DIR}")
        add_test(NAME distributed-data COMMAND ${mpiexec} 2 $<TARGET_FILE:test-distributed> [data])
        set_tests_properties(distributed-data PROPERTIES TIMEOUT 300 RUN_SERIAL ON)
    endif()
endif()

if(MEANDER_BUILD_CLI)
    file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.sh)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        string(REPLACE test_ cli- name ${name})
        add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:meander-cli>)
    endforeach()
endif()

foreach(way find_package add_subdirectory FetchContent)
    add_test(NAME consumer-${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR}
        -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/consumer-${way} -DCOMPILER=${CMAKE_CXX_COMPILER}
        "-DPREFIXES=${CMAKE_PREFIX_PATH}" -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.cmake)
endforeach()
