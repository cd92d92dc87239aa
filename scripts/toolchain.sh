# Selects the compiler and CMake. Where Debian's or Ubuntu's are too old, it installs conda-forge's in
# build/toolchain, set up to use the system's C library and -dev packages. common.sh sources this file.

toolchain_directory=$root/build/toolchain

# is_supported_compiler COMMAND
is_supported_compiler() {
  local versions
  versions=$("$1" -E -P -x c++ - <<<'__GNUC__ __clang_major__' 2>/dev/null) || return 1
  [[ $versions =~ ([0-9]+)\ ([0-9]*) ]] && ((BASH_REMATCH[1] >= 16 || ${BASH_REMATCH[2]:-0} >= 22))
}

# is_supported_cmake COMMAND
is_supported_cmake() {
  [[ $("$1" --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 404))
}

# make_conda_environment DIRECTORY PACKAGE...
make_conda_environment() {
  local conda
  conda=$(type -P micromamba mamba conda | head -1) || true
  if [[ -z $conda ]]; then
    echo "This system lacks ${*:2}. To install from conda-forge, $0 needs micromamba, mamba or conda"
    echo "on the PATH. micromamba is a single executable and needs no root:"
    echo "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    return 1
  fi
  echo "Installing ${*:2} from conda-forge in $1"
  rm -rf "$1"  # What an interrupted installation left.
  "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
} >&2 </dev/null

# install_conda_tool NAME VERSION COMMAND...: links the commands into build/toolchain/bin. Each tool has
# its own prefix, so that its libraries do not hide the system's from the compiler.
install_conda_tool() {
  local command
  make_conda_environment "$toolchain_directory/$1" "$1=$2"
  mkdir -p "$toolchain_directory/bin"
  for command in "${@:3}"; do ln -sf "../$1/bin/$command" "$toolchain_directory/bin/$command"; done
  hash -r
}

# install_conda_gcc ARCHITECTURE VERSION [COMMAND_PREFIX]: writes gcc, cc, g++ and c++ into
# build/toolchain/bin.
install_conda_gcc() {
  local prefix=$toolchain_directory/gcc-$1 command
  make_conda_environment "$prefix" "gxx_impl_linux-${1/x86_64/64}>=$2"
  # The first spec adds Debian's multiarch directories. The second links the C++ runtime statically and
  # privately, so that programs run outside the checkout, and the Python module loads in a process that
  # already holds the system's older libstdc++.
  printf '%s\n' '*multilib:' ".:../lib:$1-linux-gnu ;" '' '*link:' '+ --exclude-libs libstdc++.a' >"$prefix/debian.specs"
  mkdir -p "$toolchain_directory/bin"
  for command in cc gcc g++ c++; do
    printf '#!/usr/bin/env bash\nexec %q --sysroot=/ -specs=%q -static-libstdc++ "$@"\n' \
      "$prefix/bin/$1-conda-linux-gnu-$command" "$prefix/debian.specs" >"$toolchain_directory/bin/${3:-}$command"
    chmod +x "$toolchain_directory/bin/${3:-}$command"
  done
  hash -r
}

# Puts a supported compiler and CMake first on the PATH, for this script and for the tests that it starts.
select_toolchain() {
  [[ $PATH == "$toolchain_directory/bin:"* ]] && return 0
  export PATH=$toolchain_directory/bin:$PATH
  command -v apt-get >/dev/null || return 0
  is_supported_cmake cmake || install_conda_tool cmake 4.4 cmake ctest cpack
  if [[ -n ${CXX:-} ]] && ! is_supported_compiler "$CXX"; then
    echo "Ignoring CXX=$CXX, which is not GCC 16, Clang 22 or later." >&2
    unset CC CXX
  fi
  is_supported_compiler "${CXX:-c++}" || install_conda_gcc "$(uname -m)" 16
}

# Prints the option that makes Clang use the standard library of the selected GCC.
print_clang_gcc_option() {
  echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
}
