cmake_minimum_required(VERSION 3.22)
project(@NAME@-project C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# For speed on x86-64, configure with -DSHEAF_ISAS="baseline;avx2;avx512".
set(SHEAF_ISAS baseline CACHE STRING "Instruction sets to build plugins for")

# If sheaf has moved from the hint, it is found through PATH or CMAKE_PREFIX_PATH.
find_package(sheaf CONFIG REQUIRED HINTS "@HOME@")
sheaf_add_plugin(@NAME@ @NAME@.c DESTINATION ${PROJECT_BINARY_DIR}/plugins)

# `cmake --install build --prefix ~/.local` puts it where sheaf looks with no option.
sheaf_install_plugin(@NAME@ share/sheaf/plugins)
