find_package(nlohmann_json 3.10 REQUIRED)
find_path(GLOTTIS_STB_INCLUDE stb_image_write.h PATH_SUFFIXES stb REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed_models.cmake)

set(public_dependencies Eigen3::Eigen Threads::Threads)
set(private_dependencies PkgConfig::GLOTTIS_HWY PkgConfig::GLOTTIS_UTF8PROC)
if(NOT GLOTTIS_PERMISSIVE)
  list(APPEND private_dependencies PkgConfig::GLOTTIS_FFTW PkgConfig::GLOTTIS_SNDFILE PkgConfig::GLOTTIS_ZLIB)
endif()

# A consumer may include Eigen before glottis, or without it.
set(eigen_config "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include glottis/core/eigen_config.hpp>")

# What the library's own sources compile with.
add_library(glottis_settings INTERFACE)
target_compile_features(glottis_settings INTERFACE cxx_std_23)
target_include_directories(glottis_settings INTERFACE ${PROJECT_SOURCE_DIR}/include .)
# GCC uses a precompiled header only if it comes first, and precompiled.hpp configures Eigen itself.
set(precompiled "$<TARGET_PROPERTY:PRECOMPILE_HEADERS>$<TARGET_PROPERTY:PRECOMPILE_HEADERS_REUSE_FROM>")
target_compile_options(glottis_settings INTERFACE "$<$<NOT:$<BOOL:${precompiled}>>:${eigen_config}>")
target_include_directories(glottis_settings SYSTEM INTERFACE ${GLOTTIS_STB_INCLUDE})
target_link_libraries(glottis_settings INTERFACE ${public_dependencies} ${private_dependencies}
                      nlohmann_json::nlohmann_json)
if(GLOTTIS_PERMISSIVE)
  # The second makes Eigen refuse to compile any of its few parts that are under the LGPL.
  target_compile_definitions(glottis_settings INTERFACE GLOTTIS_PERMISSIVE EIGEN_MPL2_ONLY)
endif()

# The library has three parts. Only the first two hold inner loops, and optimising the third fully
# would double its time to compile.
foreach(part IN ITEMS glottis_kernels glottis_analyses glottis_files)
  add_library(${part} OBJECT)
  target_link_libraries(${part} PRIVATE glottis_settings)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
  glottis_set_warnings(${part})
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
endforeach()
glottis_set_optimisation(glottis_kernels 3)
glottis_set_optimisation(glottis_analyses 3)
glottis_set_optimisation(glottis_files 1 -ftree-vectorize)
target_precompile_headers(glottis_analyses PRIVATE precompiled.hpp)
target_precompile_headers(glottis_files PRIVATE precompiled.hpp)

target_sources(glottis_kernels PRIVATE simd/kernels.cpp nn/builtin_models.cpp)
set_source_files_properties(nn/builtin_models.cpp PROPERTIES COMPILE_DEFINITIONS "${GLOTTIS_BUILD_DEFINITIONS}")

file(GLOB unassigned_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.cpp)
list(FILTER unassigned_sources EXCLUDE REGEX "^(simd/|nn/builtin_models)")
if(GLOTTIS_PERMISSIVE)
  list(FILTER unassigned_sources EXCLUDE REGEX "^(batch/|corpus/|view/|io/sound_)")
endif()

# Compiles the unassigned sources whose paths start with `pattern` as one translation unit of `part`.
macro(glottis_add_unit part unit pattern)
  set(sources ${unassigned_sources})
  list(FILTER sources INCLUDE REGEX "^(${pattern})")
  list(FILTER unassigned_sources EXCLUDE REGEX "^(${pattern})")
  target_sources(${part} PRIVATE ${sources})
  glottis_group_sources(${part} ${unit} ${sources})
endmacro()

# Every user of nlohmann-json is in the first, since each unit would instantiate it again.
glottis_add_unit(glottis_files formats "core/(error|options)|control/plots|io/|length/|nn/|platform/|plot/|view/")
glottis_add_unit(glottis_files jobs "batch/|corpus/|table/")
glottis_add_unit(glottis_analyses source "armax/|bayes/|core/|flow/")
glottis_add_unit(glottis_analyses trackers ".")

add_library(glottis ${objects})
add_library(glottis::glottis ALIAS glottis)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*)
target_sources(glottis PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${public_headers})
target_compile_features(glottis PUBLIC cxx_std_23)
target_compile_options(glottis INTERFACE "${eigen_config}")
target_link_libraries(glottis PUBLIC ${public_dependencies} PRIVATE ${private_dependencies})
set_target_properties(glottis PROPERTIES LINKER_LANGUAGE CXX VERIFY_INTERFACE_HEADER_SETS ON
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(version_script ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(glottis PRIVATE LINKER:--version-script=${version_script})
  set_target_properties(glottis PROPERTIES LINK_DEPENDS ${version_script})
endif()

# The same code with the headers of src/ and the symbols that a shared library hides: for the command,
# the Python module, the examples and the tests.
add_library(glottis_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(glottis_internal PUBLIC glottis_settings)
set_target_properties(glottis_internal PROPERTIES LINKER_LANGUAGE CXX)
