# sidestep_embed(TARGET FUNCTION FILE...) compiles the files into TARGET, and defines
#   std::span<const sidestep::config::EmbeddedFile> FUNCTION();
# FUNCTION has its namespace, as in sidestep::config::builtin_files. The files are absolute paths,
# and may be outputs of the build.
function(sidestep_embed target function)
  string(REPLACE "::" "_" stem ${function})
  set(source ${PROJECT_BINARY_DIR}/generated/embedded/${stem}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${source}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  add_custom_target(${stem} DEPENDS ${source})
  add_dependencies(${target} ${stem})
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES
    COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# The build runs this same file as a script, to write the source.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file ${FILES})
    cmake_path(GET file FILENAME name)
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  list(LENGTH FILES count)
  string(REGEX MATCH "(.*)::(.*)" _ ${FUNCTION})
  file(WRITE ${OUTPUT} "#include <array>

#include \"config/files/embedded_file.hpp\"

namespace ${CMAKE_MATCH_1} {

std::span<const sidestep::config::EmbeddedFile> ${CMAKE_MATCH_2}() {
  static constexpr std::array<sidestep::config::EmbeddedFile, ${count}> kFiles{{  // NOLINTBEGIN
${entries}  }};  // NOLINTEND
  return kFiles;
}

}  // namespace ${CMAKE_MATCH_1}
")
endif()
