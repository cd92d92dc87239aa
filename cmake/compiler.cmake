# Settings that all of the project's own targets share.

if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22 AND NOT CMAKE_CROSSCOMPILING))
  message(FATAL_ERROR "glottis needs GCC 16 or Clang 22, got ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}; scripts/run installs a toolchain")
endif()

function(glottis_set_warnings target)
  # Designated initialisers leave fields at their defaults on purpose. #embed is C23 and C++26.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-c++26-extensions>
    $<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-c23-extensions>
    $<$<BOOL:${GLOTTIS_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Sets the level, and any further flags, of an optimised build. A parent project with no build type and
# no -O flag counts as one, or it would get a tracker that is fifty times slower.
function(glottis_set_optimisation target level)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O${level};${ARGN}>")
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O${level};${ARGN};-DNDEBUG>")
  endif()
endfunction()

# Compiles the sources as one translation unit, so that they share template instantiations.
function(glottis_group_sources target group)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()
