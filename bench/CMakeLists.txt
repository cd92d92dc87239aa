find_package(benchmark REQUIRED)

add_executable(glottis_bench library.cpp)
target_link_libraries(glottis_bench PRIVATE glottis::glottis benchmark::benchmark)
glottis_set_warnings(glottis_bench)
