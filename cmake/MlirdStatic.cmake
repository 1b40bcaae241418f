# Links programs statically, unless their flags rule that out.

# Sets <result> to a generator expression that is 1 if a flag of <target> matches
# <regex>. It also sees options that the target gets later. Of several in one
# property, CMake shows only the first the options that come from libraries.
function(_mlird_has_flag result target regex)
  set(tests "$<BOOL:$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,${regex}>>")
  get_target_property(link_options ${target} LINK_OPTIONS)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS} ${link_options}" MATCHES "${regex}")
    string(APPEND tests ",1")
  endif()
  foreach(config ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${config} suffix)
    if("${CMAKE_CXX_FLAGS_${suffix}} ${CMAKE_EXE_LINKER_FLAGS_${suffix}}" MATCHES "${regex}")
      string(APPEND tests ",$<CONFIG:${config}>")
    endif()
  endforeach()
  set(${result} "$<OR:${tests}>" PARENT_SCOPE)
endfunction()

function(_mlird_link_statically target)
  set(options -static LINKER:--eh-frame-hdr)
  # The start-up code skips these two if they are null. The first exception or
  # stack trace then uses the linker's index of all functions, and does not sort
  # one in memory, which takes milliseconds and makes each later fork slower.
  foreach(name __register_frame_info __deregister_frame_info)
    list(APPEND options LINKER:--wrap=${name} LINKER:--defsym=__wrap_${name}=0)
  endforeach()
  # A sanitizer's runtime needs the shared C library.
  _mlird_has_flag(is_sanitized ${target} "-fsanitize=")
  target_link_options(${target} PRIVATE "$<$<NOT:${is_sanitized}>:${options}>")
endfunction()
