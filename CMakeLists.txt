cmake_minimum_required(VERSION 3.22)
project(sheaf VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A renderer for volumetric caustics")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for libraries outside the system's folders
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_compile_options($<$<CONFIG:RelWithDebInfo>:-g1>) # lines only: tracking variables through inlined loops is slow

option(SHEAF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(SHEAF_SANITIZE)
  # Checked loops do not vectorise, so a higher level or forced inlining would mostly slow the compiler.
  set(SHEAF_HOT_LEVEL -O1 -Dalways_inline=unused)
  add_compile_options(-Og -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Most of the host's files are shorter than the headers that they share.
set(common_headers glib.h sheaf/scene.h)
list(TRANSFORM common_headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:C>:<\\0$<ANGLE-R>>")
if(CMAKE_C_COMPILER_LAUNCHER) # a compiler cache would stop working
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

add_custom_target(product) # the command and everything that it loads
add_subdirectory(plugin_api)
add_subdirectory(plugins plugin_objects) # which leaves nothing but plugins in build/plugins
add_subdirectory(host_stub)
add_subdirectory(packaging)

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
if(cmocka_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
