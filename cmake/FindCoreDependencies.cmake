# Looks for what the headers need. Used by the build and by the installed package.
set(meander_dependency_problem "")
find_package(Threads REQUIRED)

if(NOT TARGET Eigen3::Eigen)
    # No version request accepts both Eigen 3.4 and Eigen 5.
    find_package(Eigen3 QUIET NO_MODULE)
    if(Eigen3_FOUND AND Eigen3_VERSION VERSION_LESS 3.4)
        set(meander_dependency_problem "meander needs Eigen 3.4 or later, but found ${Eigen3_VERSION} in ${Eigen3_DIR}")
    endif()
endif()

if(NOT TARGET Spectra::Spectra)
    # This header first appeared in Spectra 1.0.
    find_path(MEANDER_SPECTRA_INCLUDE_DIR Spectra/DavidsonSymEigsSolver.h HINTS ${meander_include_hint})
endif()
