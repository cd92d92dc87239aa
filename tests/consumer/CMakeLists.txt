cmake_minimum_required(VERSION 4.4)
project(consumer CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Any one of these three ways will do.
if(GLOTTIS_URL)
  include(FetchContent)
  FetchContent_Declare(glottis GIT_REPOSITORY ${GLOTTIS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(glottis)
elseif(GLOTTIS_DIRECTORY)
  add_subdirectory(${GLOTTIS_DIRECTORY} glottis)
else()
  find_package(glottis 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE glottis::glottis)
