# The random voices and recordings that the networks train on. It is never installed.
file(GLOB sources CONFIGURE_DEPENDS generators/*.cpp)
add_library(glottis_generators STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(glottis_generators PUBLIC .)
target_link_libraries(glottis_generators PUBLIC glottis_internal)
set_target_properties(glottis_generators PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
glottis_set_optimisation(glottis_generators 3)
glottis_set_warnings(glottis_generators)
