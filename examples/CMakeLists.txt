# Each directory is one program, build/examples/NAME.
file(GLOB programs CONFIGURE_DEPENDS */main.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH directory)
  cmake_path(GET directory FILENAME name)
  add_executable(example_${name} ${program})
  target_link_libraries(example_${name} PRIVATE glottis_generators)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  glottis_set_optimisation(example_${name} 2)
  glottis_set_warnings(example_${name})
endforeach()
