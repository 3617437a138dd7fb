# Plugins that only tests load, some of them faulty on purpose: each file becomes test_plugins/NAME.so.
file(GLOB fixtures CONFIGURE_DEPENDS */plugins/*.c)
add_custom_target(test_plugins)
foreach(source IN LISTS fixtures)
  cmake_path(GET source STEM name)
  add_library(${name}-fixture MODULE ${source})
  target_link_libraries(${name}-fixture PRIVATE sheaf::plugin_api m)
  set_target_properties(${name}-fixture PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test_plugins)
  add_dependencies(test_plugins ${name}-fixture)
endforeach()

file(GLOB support CONFIGURE_DEPENDS support/*.c ../plugins/gates/conformance/common.c
                                    ../plugins/gates/conformance/statistics.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/plugins/gates)
target_link_libraries(test_support PUBLIC sheaf_core PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_precompile_headers(test_support PRIVATE ${common_headers})
set_target_properties(test_support PROPERTIES POSITION_INDEPENDENT_CODE OFF) # as the tests, which share its header

include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=gold HAVE_GOLD) # which links a hundred tests in half the time
target_link_options(test_support INTERFACE $<$<BOOL:${HAVE_GOLD}>:-fuse-ld=gold>)

set(environment
  SHEAF_PLUGIN_PATH= XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR} # whatever plugins the user has dropped in stay out
  G_SLICE=always-malloc # GLib's own allocator would hide leaks
  # LeakSanitizer guesses the extent of a loaded library's thread-local block, and crashes at exit whenever that
  # block happens to begin 16 bytes into a page. UBSan may trap, and ASan then prints the stack.
  ASAN_OPTIONS=intercept_tls_get_addr=0:handle_sigill=1)

# Tests lie beside the command, so that they find the plugins as it does.
file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  target_precompile_headers(${name} REUSE_FROM test_support)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} POSITION_INDEPENDENT_CODE OFF)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()

# The longest start first, so that no core is left to finish alone.
set_tests_properties(shipped_test faults_test install_test runner_test walkers_test PROPERTIES COST 100)

target_link_options(embree_test PRIVATE LINKER:--export-dynamic-symbol=rtcNewDevice,--export-dynamic-symbol=rtcThreadLocalAlloc)
target_link_libraries(library_test PRIVATE sheaf_library)
target_link_libraries(accumulation_test PRIVATE sheaf_library)
target_link_libraries(memory_test PRIVATE sheaf_library)
if(SHEAF_SANITIZE) # these run the compiler, whose plain programs cannot load a sanitized library
  set_tests_properties(abi_test install_test mixture_test PROPERTIES DISABLED ON)
  set_tests_properties(manual_test PROPERTIES DISABLED ON) # it reaches no code that the others miss
endif()

if(NOT SHEAF_SANITIZE)
  add_test(NAME blender_test COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/blender/drive.py ${PROJECT_BINARY_DIR})
  set_tests_properties(blender_test PROPERTIES TIMEOUT 300 COST 100)
endif()

add_subdirectory(fuzz)
add_library(races_locks OBJECT races/locks.c) # for the warnings and the lint; ./run races builds its own
target_link_libraries(races_locks PRIVATE host_settings)

# Templates are valid C as they stand, so the compiler's warnings and the lint cover them.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugin_api/templates/*.c)
add_library(templates OBJECT ${templates})
target_link_libraries(templates PRIVATE sheaf::plugin_api)
