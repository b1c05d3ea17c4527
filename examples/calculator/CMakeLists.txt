cmake_minimum_required(VERSION 3.22)
project(calculator C)
enable_testing()

add_library(calculator STATIC src/calculator.c)
target_include_directories(calculator PUBLIC src)
add_executable(expect tests/expect.c)
target_link_libraries(expect PRIVATE calculator)

function(expect name expression result)
  add_test(NAME ${name} COMMAND expect "${expression}" "${result}")
endfunction()

# refuses_computed_zero runs nothing that refuses_zero_by_zero does not, but only it needs 2-2 to be 0.
expect(subtracts_from_the_left  "900-30-20-1-1"        848)
expect(divides_towards_zero     "-7/2"                 -3)
expect(takes_remainders         "17%5"                 2)
expect(nests_brackets           "((1+2)*(3+4))+5*6"    51)
expect(skips_spaces             "     12    +     3 "  15)
expect(refuses_zero_divisor     "1/0"                  "division by zero")
expect(refuses_zero_by_zero     "(2-2)/0"              "division by zero")
expect(refuses_computed_zero    "2/(2-2)"              "division by zero")
expect(refuses_open_bracket     "(1+2"                 "missing bracket")
expect(refuses_trailing_text    "1 2"                  "unexpected text")
expect(refuses_empty_text       ""                     "missing number")
expect(refuses_huge_numbers     "99999999999999999999" "overflow")
expect(refuses_huge_products    "4000000000*4000000000" "overflow")

# Planted: a copy, a test again with another digit, and two parts of a larger test.
expect(takes_remainders_again   "17%5"                 2)
expect(refuses_zero_divisor_too "3/0"                  "division by zero")
expect(adds                     "1+2"                  3)
expect(reads_a_number           "2"                    2)
