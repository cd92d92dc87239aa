find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glottis_command ${sources})
target_link_libraries(glottis_command PRIVATE glottis::glottis CLI11::CLI11 fmt::fmt-header-only)
set_target_properties(glottis_command PROPERTIES OUTPUT_NAME glottis
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
glottis_warnings(glottis_command)
install(TARGETS glottis_command)
