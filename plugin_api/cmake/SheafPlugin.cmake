# sheaf_add_plugin(NAME SOURCE... [DESTINATION folder])
#
# Builds NAME.so for the baseline of the CPU family and, on x86-64, again as avx2/NAME.so and
# avx512/NAME.so. The loader takes the best one that the machine runs. Link libraries to the
# interface target NAME-settings, which all of them share.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SHEAF_ISAS baseline avx2 avx512 CACHE STRING "Instruction sets to build plugins for")
else()
  set(SHEAF_ISAS baseline CACHE STRING "Instruction sets to build plugins for")
endif()

set(SHEAF_HOT_LEVEL -O3 CACHE STRING "The optimisation level of plugins")

function(sheaf_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" DESTINATION "")
  if(NOT plugin_DESTINATION)
    set(plugin_DESTINATION ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  set(flags_avx2 -march=x86-64-v3)
  set(flags_avx512 -march=x86-64-v4 -mprefer-vector-width=512)

  add_library(${name}-settings INTERFACE)
  target_link_libraries(${name}-settings INTERFACE sheaf::plugin_api m)
  # These two let selects and square roots vectorise and, unlike -ffast-math, change no result.
  target_compile_options(${name}-settings INTERFACE ${SHEAF_HOT_LEVEL} -fno-math-errno -fno-trapping-math)

  add_custom_target(${name}-plugin)
  foreach(isa IN LISTS SHEAF_ISAS)
    set(folder ${plugin_DESTINATION})
    if(NOT isa STREQUAL baseline)
      string(APPEND folder /${isa})
    endif()
    add_library(${name}-${isa} MODULE ${plugin_UNPARSED_ARGUMENTS})
    target_link_libraries(${name}-${isa} PRIVATE ${name}-settings)
    target_compile_options(${name}-${isa} PRIVATE ${flags_${isa}})
    target_link_options(${name}-${isa} PRIVATE LINKER:-z,defs)
    set_target_properties(${name}-${isa} PROPERTIES
      OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder} C_VISIBILITY_PRESET hidden)
    add_dependencies(${name}-plugin ${name}-${isa})
  endforeach()
endfunction()

# sheaf_install_plugin(NAME FOLDER) makes `cmake --install` copy every variant into a plugin folder.
function(sheaf_install_plugin name folder)
  foreach(isa IN LISTS SHEAF_ISAS)
    string(REPLACE baseline "" variant ${isa})
    install(TARGETS ${name}-${isa} LIBRARY DESTINATION ${folder}/${variant})
  endforeach()
endfunction()
