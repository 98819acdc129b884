include(CMakePackageConfigHelpers)
set(meander_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/meander)

install(DIRECTORY include/meander TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS meander EXPORT meanderTargets)
install(EXPORT meanderTargets NAMESPACE meander:: DESTINATION ${meander_package_dir})
configure_package_config_file(cmake/meanderConfig.cmake.in meanderConfig.cmake
    INSTALL_DESTINATION ${meander_package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(meanderConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/meanderConfig.cmake ${PROJECT_BINARY_DIR}/meanderConfigVersion.cmake
    cmake/FindCoreDependencies.cmake cmake/Compiled.cmake cmake/Distributed.cmake DESTINATION ${meander_package_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    include(CPack)
endif()
