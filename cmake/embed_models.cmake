# Sets GLOTTIS_BUILD_DEFINITIONS to the macros of src/nn/builtin_models.cpp. The checksum also makes a
# compiler cache see that an embedded file has changed.
file(GLOB model_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.safetensors)
set(hashes "")
foreach(path IN LISTS model_files)
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 checksum "${hashes}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model_files})
set(GLOTTIS_BUILD_DEFINITIONS GLOTTIS_VERSION="${PROJECT_VERSION}" GLOTTIS_WEIGHTS_CHECKSUM="${checksum}")
