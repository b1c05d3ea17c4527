# CPack runs this on the files that it is about to pack, to make them Debian's.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(prefix "${CPACK_TEMPORARY_DIRECTORY}/usr")
file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")
execute_process(COMMAND gzip -9n "${prefix}/share/man/man1/testkin.1" COMMAND_ERROR_IS_FATAL ANY)

# CPack's own search would make everyone install Z3 and Open MPI.
function(find_libraries variable pattern)
  file(GLOB programs "${prefix}/${pattern}")
  if(NOT programs)
    return()
  endif()
  file(WRITE "${CPACK_TOPLEVEL_DIRECTORY}/debian/control" "")
  execute_process(COMMAND dpkg-shlibdeps -O ${programs}
                  WORKING_DIRECTORY "${CPACK_TOPLEVEL_DIRECTORY}" OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" answer "${answer}")
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

find_libraries(CPACK_DEBIAN_PACKAGE_DEPENDS bin/testkin)
find_libraries(CPACK_DEBIAN_PACKAGE_RECOMMENDS lib/testkin/solver)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "gcc | clang, default-jdk-headless, git, openmpi-bin, swi-prolog-nox, valgrind")
