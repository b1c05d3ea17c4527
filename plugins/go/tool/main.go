// Command tool does for testkin what takes Go's own parser, type checker or regular expressions. It
// is built by the project's toolchain, and so reads whatever that compiles.
//
//	tool rewrite PLAN             writes copies of source files, and what testkin must know of them
//	tool choose RUN SKIP TEST...  prints what -run and -skip leave of each test function
package main

import (
	"fmt"
	"os"
)

func main() {
	var err error
	if os.Args[1] == "choose" {
		err = choose(os.Args[2], os.Args[3], os.Args[4:])
	} else {
		err = rewrite(os.Args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
