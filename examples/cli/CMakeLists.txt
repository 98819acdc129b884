file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(meander-cli ${sources})
set_target_properties(meander-cli PROPERTIES OUTPUT_NAME meander)
target_compile_definitions(meander-cli PRIVATE MEANDER_VERSION="${PROJECT_VERSION}")
target_link_libraries(meander-cli PRIVATE meander-program)
meander_link_formats(meander-cli PRIVATE)
meander_link_cli11(meander-cli)
meander_link_json(meander-cli PRIVATE)
# Two halves of about equal cost: each file would otherwise compile the same kernels again.
set_target_properties(meander-cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP embedding)
set_source_files_properties(anomalies.cpp classify.cpp communities.cpp explain.cpp generate.cpp info.cpp inputs.cpp
    session.cpp split.cpp PROPERTIES UNITY_GROUP tasks)
set_source_files_properties(main.cpp summary.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
    # Parsing arguments and printing a summary take no time to run, but long to optimise.
    set_source_files_properties(main.cpp summary.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

if(MEANDER_INSTALL)
    install(TARGETS meander-cli)
endif()
