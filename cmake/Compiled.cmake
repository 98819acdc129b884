# meander::compiled: the bodies of the headers, built once. Used by the build and by the installed package, so it
# always has the compiler, the flags and the Eigen of the program that links it. Nothing is built unless one does.
function(meander_add_compiled include_dir)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/meander-compiled)
    add_library(meander-compiled STATIC EXCLUDE_FROM_ALL)
    add_library(meander::compiled ALIAS meander-compiled)
    target_link_libraries(meander-compiled PUBLIC meander::meander)
    target_compile_definitions(meander-compiled PUBLIC MEANDER_COMPILED)
    set_target_properties(meander-compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
    # Without a build type it would be too slow to use. The second flag lets it inline its own functions.
    target_compile_options(meander-compiled PRIVATE
        $<$<AND:$<CONFIG:>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O2> $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

    # The opt-in formats are built where their libraries are found.
    set(needs_safetensors nlohmann/json.hpp)
    set(needs_gzip zlib.h)
    set(needs_read_any_graph pugixml.hpp)
    foreach(package nlohmann_json ZLIB pugixml)
        find_package(${package} QUIET)
    endforeach()
    foreach(library nlohmann_json::nlohmann_json ZLIB::ZLIB pugixml::pugixml)
        target_link_libraries(meander-compiled PRIVATE $<TARGET_NAME_IF_EXISTS:${library}>)
    endforeach()

    # One source for each folder.
    file(GLOB bodies CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/meander/*/detail/*.ipp)
    foreach(body IN LISTS bodies)
        string(REGEX MATCH "meander/([a-z]+)/detail/([a-z_]+)" ignored ${body})
        if(DEFINED needs_${CMAKE_MATCH_2})
            string(APPEND text_formats "#if __has_include(<${needs_${CMAKE_MATCH_2}}>)\n#include <${body}>\n#endif\n")
        else()
            string(APPEND text_${CMAKE_MATCH_1} "#include <${body}>\n")
            list(APPEND units ${CMAKE_MATCH_1})
        endif()
    endforeach()
    list(REMOVE_DUPLICATES units)
    foreach(unit IN LISTS units ITEMS formats)
        file(CONFIGURE OUTPUT ${generated}/${unit}.cpp CONTENT "@text_${unit}@" @ONLY)
        target_sources(meander-compiled PRIVATE ${generated}/${unit}.cpp)
    endforeach()
endfunction()
