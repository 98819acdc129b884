# Each dependency is looked for on the machine first, and downloaded at a pinned version otherwise.
include(FetchContent)

# Downloads a header-only library without running its own build, and names its folder in <name>_SOURCE_DIR.
macro(meander_fetch_headers name repository tag)
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
endmacro()

# Links `imported` where it exists, and otherwise the downloaded headers.
function(meander_link_headers target scope imported name repository tag folder)
    if(TARGET ${imported})
        target_link_libraries(${target} ${scope} ${imported})
    else()
        meander_fetch_headers(${name} ${repository} ${tag})
        target_include_directories(${target} SYSTEM ${scope} $<BUILD_INTERFACE:${${name}_SOURCE_DIR}/${folder}>)
    endif()
endfunction()

function(meander_link_core_dependencies target)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/FindCoreDependencies.cmake)
    if(meander_dependency_problem)
        message(FATAL_ERROR ${meander_dependency_problem})
    endif()
    target_link_libraries(${target} INTERFACE Threads::Threads)
    meander_link_headers(${target} INTERFACE Eigen3::Eigen eigen https://gitlab.com/libeigen/eigen.git 3.4.0 .)
    # Spectra stays out of the exported target, since some systems ship its headers without a CMake package.
    if(TARGET Spectra::Spectra)
        target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:Spectra::Spectra>)
    elseif(MEANDER_SPECTRA_INCLUDE_DIR)
        target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${MEANDER_SPECTRA_INCLUDE_DIR}>)
    else()
        meander_fetch_headers(spectra https://github.com/yixuan/spectra.git v1.0.1)
        target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${spectra_SOURCE_DIR}/include>)
        if(MEANDER_INSTALL)
            install(DIRECTORY ${spectra_SOURCE_DIR}/include/Spectra TYPE INCLUDE)
        endif()
    endif()
endfunction()
