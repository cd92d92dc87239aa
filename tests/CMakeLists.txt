find_package(GTest REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp)
if(GLOTTIS_PERMISSIVE)
  list(FILTER sources EXCLUDE REGEX "^(batch|corpus|io)_")
endif()
add_executable(glottis_tests ${sources})
target_link_libraries(glottis_tests PRIVATE glottis::glottis GTest::gmock GTest::gtest_main rapidcheck
                      PkgConfig::GLOTTIS_HWY $<TARGET_NAME_IF_EXISTS:PkgConfig::GLOTTIS_SNDFILE>)
target_compile_definitions(glottis_tests PRIVATE GLOTTIS_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_precompile_headers(glottis_tests PRIVATE <Eigen/Core> <gmock/gmock.h> <filesystem> <complex>)
# The library's own loops are fully optimised. For the tests' that would only double the build. At
# this level GCC 12 mistakes a list of default members for uninitialised.
target_compile_options(glottis_tests PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
glottis_warnings(glottis_tests)
gtest_discover_tests(glottis_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBC__ cstdlib GLOTTIS_HAS_GLIBC)
if(GLOTTIS_HAS_GLIBC)
  enable_language(C)
  add_executable(realtime_check realtime_check.c)
  target_link_libraries(realtime_check PRIVATE glottis::glottis ${CMAKE_DL_LIBS})
  glottis_warnings(realtime_check)
  add_test(NAME realtime_check COMMAND realtime_check)
endif()

# The tests of the command, the docs, the installed package and the Python module are in Python.
if(GLOTTIS_BUILD_COMMAND AND GLOTTIS_BUILD_PYTHON)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "GLOTTIS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()
