# What is installed and packaged. The program finds lib/testkin beside its bin, so that folder does
# not follow the system's name for libraries, and an installation can be moved.
install(TARGETS testkin DESTINATION bin)
foreach(part IN ITEMS assembler rust_wrapper sandbox solver testkin-agent mpi_module)
  if(TARGET ${part})
    install(TARGETS ${part} DESTINATION lib/testkin)
  endif()
endforeach()
install(DIRECTORY "${support_folder}/javascript" "${support_folder}/rust" DESTINATION lib/testkin
        USE_SOURCE_PERMISSIONS)
install(FILES include/testkin.h src/prolog/testkin.pl src/prolog/session.pl DESTINATION lib/testkin)
if(TARGET runtime)
  install(FILES "${support_folder}/runtime.s" DESTINATION lib/testkin)
endif()
if(TARGET java_classes)
  install(DIRECTORY "${support_folder}/java" DESTINATION lib/testkin)
endif()
install(DIRECTORY "${support_folder}/python" DESTINATION lib/testkin PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${support_folder}/automake" "${support_folder}/go" "${support_folder}/meson"
        DESTINATION lib/testkin)
install(FILES include/testkin.h DESTINATION include)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/testkin)
install(DIRECTORY docs examples DESTINATION share/doc/testkin PATTERN target EXCLUDE)
install(FILES packaging/testkin.bash DESTINATION share/bash-completion/completions RENAME testkin)
install(FILES packaging/_testkin DESTINATION share/zsh/site-functions)

add_custom_command(
  OUTPUT testkin.1
  COMMAND "${PROJECT_SOURCE_DIR}/packaging/make-man-page" "$<TARGET_FILE:testkin>" testkin.1
  DEPENDS testkin packaging/make-man-page packaging/testkin.1.in
  VERBATIM)
add_custom_target(man_page ALL DEPENDS testkin.1)
install(FILES "${PROJECT_BINARY_DIR}/testkin.1" DESTINATION share/man/man1)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME "testkin-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The testkin developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "find the tests that repeat others, and those to run first")
set(CPACK_PACKAGE_DESCRIPTION
    "testkin records what every test of a C, C++, Java, Python, Go, JavaScript or Rust suite does.
From that it tells which tests repeat others, which to run first, which a
change could touch, and whether a new one adds anything.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/debian.cmake")
include(CPack)
