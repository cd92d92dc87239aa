# Sourced by the scripts in this directory. All of their messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/toolchain.sh"

build_packages=(g++ ninja-build pkg-config ccache libeigen3-dev libfftw3-dev libsndfile1-dev
  libhwy-dev libutf8proc-dev zlib1g-dev libcli11-dev libstb-dev nlohmann-json3-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev pybind11-dev python3-dev
  python3-numpy python3-pandas python3-pytest python3-scipy python3-soundfile praat locales ffmpeg sox)

# A compiler process takes up to 1 GB, so one for each core and no more.
job_count=$(getconf _NPROCESSORS_ONLN)

# Debian's Python packages serve Debian's interpreter, whichever one is first on the PATH.
if command -v apt-get >/dev/null; then python=/usr/bin/python3; else python=$(command -v python3 || true); fi

# Lets ccache work with precompiled headers.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

# install_packages PACKAGE...: installs the missing Debian packages. It does nothing on other systems.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  local installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n${db:Status-Status} ${Package}:${Architecture}\n' "$@" 2>/dev/null || true)$'\n'
  for package; do
    [[ $installed == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" && return 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || true  # One broken source need not stop the rest.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

print_requirements() {
  cat <<'TEXT'
glottis could not be configured. It needs GCC 16 or Clang 22, CMake 4.4, Ninja, pkg-config, Eigen 3.4,
FFTW 3, libsndfile 1.1, Highway 1.0.3, utf8proc, zlib, CLI11, nlohmann-json and stb_image_write.h.
  macOS:  brew install cmake ninja pkgconf eigen fftw libsndfile highway utf8proc cli11 nlohmann-json
          and put stb_image_write.h, from the stb project, on the include path
  Fedora: dnf install gcc-c++ cmake ninja-build eigen3-devel fftw-devel libsndfile-devel \
            highway-devel utf8proc-devel zlib-devel cli11-devel json-devel stb_image_write-devel
The tests also need GoogleTest, RapidCheck, Google Benchmark, pybind11, ffmpeg, sox, and Python 3 with
NumPy, pandas, pytest, SciPy and soundfile.
TEXT
}

# is_configured DIRECTORY: whether a supported CMake configured it, with a supported compiler.
is_configured() {
  local cache=$1/CMakeCache.txt
  [[ -e $cache ]] &&
    is_supported_cmake "$(sed -n 's/^CMAKE_COMMAND:[A-Z]*=//p' "$cache")" &&
    is_supported_compiler "$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$cache")"
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  local directory=$1 options=()
  shift
  select_toolchain
  command -v ccache >/dev/null && options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  is_configured "$directory" || options+=(--fresh)
  # Unlike -G, the variable keeps the generator of a directory that was configured by hand.
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$directory" --log-level=WARNING "${options[@]}" "$@" ||
    { print_requirements && return 1; }
} >&2 </dev/null

# build DIRECTORY [CMAKE_BUILD_OPTION...]: prints a line for each file that it compiles or links, and
# the whole log if it fails.
build() {
  local directory=$1
  shift
  cmake --build "$directory" -j "$job_count" "$@" 2>&1 | tee "$directory/build.log" |
    while IFS= read -r line; do
      if [[ $line =~ ^(\[[^]]*\]\ (Building|Linking))\  ]]; then echo "${BASH_REMATCH[1]} ${line##*[/ ]}"; fi
    done || { cat "$directory/build.log" && return 1; }
} >&2 </dev/null

# Configures build/ with the tests, the Python module and the benchmarks.
configure_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  configure "$root/build" -DGLOTTIS_BUILD_TESTS=ON -DGLOTTIS_BUILD_PYTHON=ON -DGLOTTIS_BUILD_BENCHMARKS=ON \
    -DGLOTTIS_BUILD_TRAINING=ON -DPython_EXECUTABLE="$python" "$@"
}
