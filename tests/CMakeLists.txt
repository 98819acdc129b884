find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v2.13.10 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
endif()

add_library(meander-test-main STATIC support/main.cpp)
meander_link_json(meander-test-main PUBLIC)
target_link_libraries(meander-test-main PUBLIC meander-program Catch2::Catch2)
target_include_directories(meander-test-main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
    target_compile_definitions(meander-test-main PUBLIC MEANDER_CATCH3)
endif()
if(NOT MSVC)
    # Eigen's assertions stay on, and the tests compile in half the time of a full optimisation.
    target_compile_options(meander-test-main PUBLIC -O1 -UNDEBUG)
endif()

# The files of a group compile as one, since most of the time goes to the headers that they share.
function(meander_add_tests name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_executable(test-${name} ${sources})
    set_target_properties(test-${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test-${name} PRIVATE meander-test-main)
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

meander_add_tests(foundation core graph io)
meander_add_tests(operators linalg walk similarity)
meander_add_tests(embedding eval embed)
meander_add_tests(tasks nn link)

set(MEANDER_DATA_DIR "" CACHE PATH "The public data sets, for checks against their known values")
if(MEANDER_DATA_DIR)
    meander_add_tests(real-data data)
    target_compile_definitions(test-real-data PRIVATE MEANDER_DATA_DIR="${MEANDER_DATA_DIR}")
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
