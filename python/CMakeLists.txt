find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# glottis_add_module(NAME DIRECTORY LIBRARY OPTIMISATION_LEVEL). The package is laid out in the build
# directory, so that PYTHONPATH=build/python finds it.
function(glottis_add_module name directory library level)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  pybind11_add_module(${name} NO_EXTRAS ${sources})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY glottis)
  glottis_group_sources(${name} ${name} ${sources})
  glottis_set_optimisation(${name} ${level})
  glottis_set_warnings(${name})
endfunction()

glottis_add_module(_core src/core glottis_internal 1)
if(SKBUILD)
  install(TARGETS _core DESTINATION glottis)
endif()

# The training data generators. This module is never installed.
if(GLOTTIS_BUILD_TRAINING)
  glottis_add_module(_training src glottis_generators 3)
  add_dependencies(_training _core)
endif()

file(GLOB package_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS glottis/*.py*)
foreach(file IN LISTS package_files)
  configure_file(${file} ${file} COPYONLY)
endforeach()
