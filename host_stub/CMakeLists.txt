find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(embree REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET libcjson OpenEXR libpng libjpeg zlib nettle)

add_library(host_settings INTERFACE)
target_include_directories(host_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(host_settings INTERFACE _GNU_SOURCE SHEAF_VERSION="${PROJECT_VERSION}")
target_link_libraries(host_settings INTERFACE sheaf::plugin_api PkgConfig::glib m)

file(GLOB core CONFIGURE_DEPENDS base/*.c formats/*.c formats/*/*.c formats/*/*.cpp registry/*.c scene/*.c
                                 plan/*.c cluster/*.c render/*.c capture/*.c preview/*.c check/*.c)
add_library(sheaf_core STATIC ${core})
target_link_libraries(sheaf_core PUBLIC host_settings PkgConfig::formats Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(sheaf_core PRIVATE ${common_headers})
target_compile_definitions(sheaf_core PRIVATE EMBREE_RELEASE="${embree_VERSION}")
target_compile_options(sheaf_core PRIVATE -fno-math-errno -fno-trapping-math)
set_source_files_properties(formats/image/texels.c scene/hull.c scene/texture.c scene/tilt.c scene/terminator.c
  PROPERTIES COMPILE_OPTIONS "${SHEAF_HOT_LEVEL}" SKIP_PRECOMPILE_HEADERS ON)

# The host's hot loops are built for each instruction set and picked at run time, as plugins are.
file(GLOB_RECURSE transport CONFIGURE_DEPENDS transport/*.c)
sheaf_add_plugin(transport ${transport} DESTINATION ${PROJECT_BINARY_DIR}/host)
target_link_libraries(transport-settings INTERFACE host_settings embree)
target_precompile_headers(transport-settings INTERFACE ${common_headers})
target_compile_definitions(transport-settings INTERFACE EMBREE_MAJOR=${embree_VERSION_MAJOR})
add_dependencies(product transport-plugin)
sheaf_install_plugin(transport lib/sheaf/host)

# The command's code lies in the library too, so that an installation holds the host once.
file(GLOB library CONFIGURE_DEPENDS library/*.c cli/*.c compare/*.c)
file(GLOB assets CONFIGURE_DEPENDS compare/assets/*)
set_source_files_properties(compare/markup.c PROPERTIES
  OBJECT_DEPENDS "${assets}" COMPILE_DEFINITIONS ASSETS="${CMAKE_CURRENT_SOURCE_DIR}/compare/assets")
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
add_library(sheaf_library SHARED ${library})
target_include_directories(sheaf_library PUBLIC library)
target_link_libraries(sheaf_library PRIVATE sheaf_core)
target_precompile_headers(sheaf_library PRIVATE ${common_headers})
target_link_options(sheaf_library PRIVATE LINKER:-z,defs LINKER:--version-script=${exports})
set_target_properties(sheaf_library PROPERTIES
  OUTPUT_NAME sheaf SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})

add_executable(sheaf main.c)
target_link_libraries(sheaf PRIVATE sheaf_library)
set_target_properties(sheaf PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN)
add_dependencies(product sheaf)

add_executable(sheaf-denoise denoiser/main.c)
target_link_libraries(sheaf-denoise PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(sheaf-denoise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/host)
add_dependencies(sheaf_library sheaf-denoise)
install(TARGETS sheaf-denoise DESTINATION lib/sheaf/host)
