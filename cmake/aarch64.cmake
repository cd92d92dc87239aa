# Cross-compiles for 64-bit Arm against Debian's arm64 libraries, and runs the tests under qemu-user.
# "scripts/check-full arm" installs the compiler from conda-forge, under these names.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_C_COMPILER aarch64-glottis-gcc)
set(CMAKE_CXX_COMPILER aarch64-glottis-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig:/usr/share/pkgconfig)
