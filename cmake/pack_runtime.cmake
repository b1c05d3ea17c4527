# Turns the compiler's assembly of the runtime (INPUT) into text that can follow any other
# assembly file (OUTPUT): all of it in one COMDAT group, so that the linker keeps one copy however
# many objects bring it, and under names that no program uses.
file(READ "${INPUT}" text)
set(text "\n${text}\n")

string(REGEX REPLACE "\n[ \t]*\\.(file|ident|addrsig)[^\n]*" "" text "${text}")
string(REGEX REPLACE "\n[ \t]*\\.section[ \t]+\"?\\.note[^\n]*" "" text "${text}")

function(gather sections name flags type)
  string(REGEX REPLACE "\n[ \t]*(\\.section[ \t]+)?\\.(${sections})([.,][^\n]*)?\n"
         "\n\t.SECTION ${name},\"${flags}G\",@${type},__testkin_runtime,comdat\n"
         text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

# Doubled, so that neighbouring matches do not need the same newline.
string(REPLACE "\n" "\n\n" text "${text}")
gather("text|rodata" .text.testkin ax progbits)
gather("bss" .bss.testkin aw nobits)
gather("tbss" .tbss.testkin awT nobits)
gather("init_array" .init_array.00000 aw init_array)
gather("fini_array" .fini_array.00000 aw fini_array)
if(text MATCHES "\n[ \t]*\\.(section|data|comm)[ \t\n][^\n]*")
  message(FATAL_ERROR "The runtime has data outside its group: ${CMAKE_MATCH_0}")
endif()
string(REPLACE ".SECTION" ".section" text "${text}")

string(REPLACE ".L" ".Ltestkin_runtime_" text "${text}")
string(REGEX MATCHALL "\n[a-z][a-z0-9_.]*:" labels "${text}")
foreach(label IN LISTS labels)
  string(REGEX REPLACE "[\n:]" "" label "${label}")
  string(REGEX REPLACE "([^A-Za-z0-9_.%])(${label})([^A-Za-z0-9_.])" "\\1__testkin_\\2\\3"
         text "${text}")
endforeach()
string(REGEX REPLACE "\n\n+" "\n" text "${text}")
file(WRITE "${OUTPUT}" "${text}")
