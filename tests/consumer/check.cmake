# Builds and runs the consumer, having obtained meander in the given WAY.
function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The consumer's build stays from run to run, and is redone only if its headers have changed.
file(REMOVE_RECURSE ${SCRATCH}/prefix ${SCRATCH}/repository/cmake ${SCRATCH}/repository/include)
set(ENV{CXX} ${COMPILER})
list(JOIN PREFIXES ":" path)
set(ENV{CMAKE_PREFIX_PATH} "${SCRATCH}/prefix:${path}")
if(WAY STREQUAL "find_package")
    run(${CMAKE_COMMAND} -S ${SOURCE} -B ${SCRATCH}/library
        -DMEANDER_BUILD_CLI=OFF -DMEANDER_BUILD_EXAMPLES=OFF -DMEANDER_BUILD_TESTS=OFF)
    run(${CMAKE_CPACK_COMMAND} --config ${SCRATCH}/library/CPackConfig.cmake -B ${SCRATCH} -D CPACK_PACKAGE_FILE_NAME=prefix)
    file(ARCHIVE_EXTRACT INPUT ${SCRATCH}/prefix.tar.gz DESTINATION ${SCRATCH})
elseif(WAY STREQUAL "FetchContent")
    # A repository of the working tree, so that the test needs no history and sees uncommitted changes.
    file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/include DESTINATION ${SCRATCH}/repository)
    set(git git -C ${SCRATCH}/repository -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false)
    run(${git} init --quiet --initial-branch=main)
    run(${git} add .)
    run(${git} commit --quiet --allow-empty --message=snapshot)
endif()

run(${CMAKE_COMMAND} -S ${SOURCE}/tests/consumer -B ${SCRATCH}/build --no-warn-unused-cli -DWAY=${WAY}
    -DMEANDER_SOURCE=${SOURCE} -DMEANDER_URL=file://${SCRATCH}/repository)
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
run(${SCRATCH}/build/consumer)
