# sidestep_embed(TARGET FUNCTION [ROOT FOLDER] FILE...) assembles the files into TARGET, and defines
#   std::span<const sidestep::config::EmbeddedFile> FUNCTION();
# FUNCTION has its namespace, as in sidestep::config::builtin_files. The files are absolute paths,
# and may be outputs of the build. One under FOLDER is named by its path from there, and any other by
# its name alone.
function(sidestep_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 given "" ROOT "")
  set(files ${given_UNPARSED_ARGUMENTS})
  string(REPLACE "::" "_" stem ${function})
  set(count 0)
  foreach(file ${files})
    cmake_path(GET file FILENAME name)
    if(given_ROOT)
      cmake_path(IS_PREFIX given_ROOT ${file} is_under_root)
      if(is_under_root)
        file(RELATIVE_PATH name ${given_ROOT} ${file})
      endif()
    endif()
    set(start ${stem}_${count})
    string(CONFIGURE [[
asm(".pushsection .rodata; @start@: .incbin \"@file@\"; @start@_end: .byte 0; .popsection");
extern "C" const char @start@[], @start@_end[];
]] lines @ONLY)
    string(APPEND contents "${lines}")
    string(APPEND entries "      {\"${name}\", {${start}, ${start}_end}},\n")
    math(EXPR count "${count} + 1")
  endforeach()
  string(REGEX MATCH "(.*)::(.*)" _ ${function})
  set(source ${PROJECT_BINARY_DIR}/generated/embedded/${stem}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <array>

#include \"config/files/embedded_file.hpp\"

${contents}
namespace ${CMAKE_MATCH_1} {

std::span<const sidestep::config::EmbeddedFile> ${CMAKE_MATCH_2}() {
  static const std::array<sidestep::config::EmbeddedFile, ${count}> kFiles{{
${entries}  }};
  return kFiles;
}

}  // namespace ${CMAKE_MATCH_1}
")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${files}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
