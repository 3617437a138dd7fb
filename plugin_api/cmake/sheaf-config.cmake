# find_package(sheaf) gives sheaf_add_plugin() and sheaf_install_plugin(), and these targets:
#   sheaf::plugin_api   the headers for plugins
#   sheaf::sheaf        libsheaf, for embedding
#   sheaf::command      the command
# This file lies in cmake/ beside the command, in a build folder and in an installation alike.

if(NOT TARGET sheaf::plugin_api)
  get_filename_component(sheaf_HOME "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
  get_filename_component(sheaf_INCLUDE_DIR "${sheaf_HOME}/include" REALPATH)
  add_library(sheaf::plugin_api INTERFACE IMPORTED)
  add_library(sheaf::sheaf SHARED IMPORTED)
  add_executable(sheaf::command IMPORTED)
  set_target_properties(sheaf::plugin_api sheaf::sheaf PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${sheaf_INCLUDE_DIR}")
  set_target_properties(sheaf::sheaf PROPERTIES IMPORTED_LOCATION "${sheaf_HOME}/libsheaf.so")
  set_target_properties(sheaf::command PROPERTIES IMPORTED_LOCATION "${sheaf_HOME}/sheaf")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/SheafPlugin.cmake")
