# What the library links. The installed package reads this file too.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLOTTIS_HWY REQUIRED QUIET IMPORTED_TARGET GLOBAL libhwy>=1.0.3)
if(NOT GLOTTIS_PERMISSIVE)
  pkg_check_modules(GLOTTIS_FFTW REQUIRED QUIET IMPORTED_TARGET GLOBAL fftw3f)
  pkg_check_modules(GLOTTIS_SNDFILE REQUIRED QUIET IMPORTED_TARGET GLOBAL sndfile)
endif()
