# Read after each Makefile of Automake's. `make check` then builds as ever, but hands each test to
# note-test in place of running it, and leaves the logs of the last run alone.
testkin_note = sh "$$TESTKIN_PLUGIN/note-test"
testkin_quote = '$(subst ','\'',$1)'
override AM_MAKEFLAGS += -f Makefile -f "$$TESTKIN_PLUGIN/list.mk"

ifdef TEST_SUITE_LOG
# This variable comes just before the command of the test's driver.
override TESTS_ENVIRONMENT += $(testkin_note) driven $@ '$(filter %.log,$^)'
.PHONY: testkin-always
$(TEST_LOGS): testkin-always
check-TESTS: $(TEST_LOGS)
	@:
else ifdef TESTS
# With Automake's serial-tests there is no driver, and the variable may end in a program.
check-TESTS:
	@srcdir=$(srcdir); export srcdir; for test in $(TESTS); do \
	  case " $(XFAIL_TESTS) " in *" $$test "*) fails=yes;; *) fails=no;; esac; \
	  if test -f "./$$test"; then folder=./; elif test -f "$$test"; then folder=; \
	  else folder="$(srcdir)/"; fi; \
	  $(testkin_note) serial "$$test" "$$fails" "$$folder$$test" \
	    $(call testkin_quote,$(strip $(TESTS_ENVIRONMENT))) \
	    $(call testkin_quote,$(strip $(AM_TESTS_FD_REDIRECT))) || exit; \
	done
endif

# Whatever this target and those below it do is noted as one test.
check-local: SHELL = sh $(TESTKIN_PLUGIN)/note-test local
