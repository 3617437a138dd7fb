add_library(sheaf_plugin_api INTERFACE)
add_library(sheaf::plugin_api ALIAS sheaf_plugin_api)
target_include_directories(sheaf_plugin_api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
include(cmake/SheafPlugin.cmake)
