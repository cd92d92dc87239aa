cmake_minimum_required(VERSION 4.4)
project(glottis VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Takes speech apart into glottal source and vocal tract")

include(CMakeDependentOption)
option(GLOTTIS_PERMISSIVE "Leave out FFTW and libsndfile, and all that reads or writes sound files" OFF)
cmake_dependent_option(GLOTTIS_BUILD_COMMAND "Build the glottis command" ${PROJECT_IS_TOP_LEVEL}
                       "NOT GLOTTIS_PERMISSIVE" OFF)
cmake_dependent_option(GLOTTIS_BUILD_EXAMPLES "Build the papers' examples" ${PROJECT_IS_TOP_LEVEL}
                       "NOT GLOTTIS_PERMISSIVE" OFF)
cmake_dependent_option(GLOTTIS_BUILD_PYTHON "Build the Python module" OFF "NOT GLOTTIS_PERMISSIVE" OFF)
cmake_dependent_option(GLOTTIS_BUILD_TRAINING "Build the Python module that generates training data" OFF
                       GLOTTIS_BUILD_PYTHON OFF)
option(GLOTTIS_BUILD_TESTS "Build the tests" OFF)
option(GLOTTIS_BUILD_BENCHMARKS "Build the library's benchmarks" OFF)
option(GLOTTIS_BUILD_FUZZER "Build the parsers' fuzzer, with Clang" OFF)
option(GLOTTIS_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
add_subdirectory(src)

# The random voices and recordings that networks train on. It is never installed.
add_library(glottis_generators INTERFACE)
target_include_directories(glottis_generators INTERFACE training)
target_link_libraries(glottis_generators INTERFACE glottis_internal)

if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(GLOTTIS_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
if(GLOTTIS_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(GLOTTIS_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(GLOTTIS_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(GLOTTIS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GLOTTIS_BUILD_FUZZER)
  add_subdirectory(tests/fuzz)
endif()
