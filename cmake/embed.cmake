# pica200_embed(TARGET FUNCTION FOLDER PATTERN...)
#
# Builds the files below FOLDER that match a PATTERN into TARGET, and defines `pica200::EmbeddedFiles FUNCTION()`
# (see base/embedded.h), which the code that calls it must declare.
function(pica200_embed target function folder)
    cmake_path(ABSOLUTE_PATH folder)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE names RELATIVE ${folder} CONFIGURE_DEPENDS ${patterns})
    list(SORT names)
    list(TRANSFORM names PREPEND ${folder}/ OUTPUT_VARIABLE paths)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
        OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Dfolder=${folder} "-Dnames=${names}" -Dsource=${source}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding ${function}"
        VERBATIM)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    list(LENGTH names count)
    set(entries "")
    foreach(name IN LISTS names)
        file(READ ${folder}/${name} hex HEX)
        file(SIZE ${folder}/${name} size)
        string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
        string(APPEND entries "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
    endforeach()
    file(WRITE ${source} "#include <array>

#include \"pica200/base/embedded.h\"

namespace pica200 {
EmbeddedFiles ${function}() {
    static constexpr std::array<EmbeddedFile, ${count}> kFiles{{
${entries}    }};
    return kFiles;
}
}  // namespace pica200
")
endif()
