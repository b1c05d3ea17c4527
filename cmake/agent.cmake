# The JVMTI agent and the classes that it defines. Without a JDK, all the rest still builds.
find_package(Java 9 COMPONENTS Development)
if(Java_FOUND)
  file(REAL_PATH "${Java_JAVAC_EXECUTABLE}" real_javac)
  cmake_path(GET real_javac PARENT_PATH jdk_programs)
  find_path(JVMTI_INCLUDE jvmti.h HINTS "${jdk_programs}/../include")
endif()
if(NOT JVMTI_INCLUDE)
  message(WARNING "No JDK was found, so Java cannot be recorded: install default-jdk-headless")
  return()
endif()

add_library(testkin-agent MODULE ${agent_sources} ${scratch_sources}
            $<TARGET_PROPERTY:classfile,SOURCES>)
target_include_directories(testkin-agent SYSTEM PRIVATE "${JVMTI_INCLUDE}" "${JVMTI_INCLUDE}/linux")
target_link_libraries(testkin-agent PRIVATE ${CMAKE_DL_LIBS} pthread)
set_target_properties(testkin-agent PROPERTIES C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${support_folder}")
# A JVM has no sanitizer's runtime to offer it.
target_compile_options(testkin-agent PRIVATE -fno-sanitize=all)
target_link_options(testkin-agent PRIVATE -fno-sanitize=all)

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS plugins/jvm/*.java)
set(java_flags --release 8 -Xlint:all,-options)
if(TESTKIN_WERROR)
  list(APPEND java_flags -Werror)
endif()
add_custom_command(
  OUTPUT "${support_folder}/java/lang/TestkinProbe.class"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${support_folder}/java"
  COMMAND "${Java_JAVAC_EXECUTABLE}" ${java_flags} -d "${support_folder}" ${java_sources}
  DEPENDS ${java_sources}
  VERBATIM)
add_custom_target(java_classes ALL DEPENDS "${support_folder}/java/lang/TestkinProbe.class")
