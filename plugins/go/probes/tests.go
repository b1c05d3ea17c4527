//go:build go1.18

package probes

// What test code tells of itself.

import (
	"sync/atomic"
	"syscall"
)

var hasBegun atomic.Bool

// Begin stands first in a test function. It returns what is to run when that test is over.
func Begin() func() {
	hasBegun.Store(true)
	note(keyBegun, 0)
	return end
}

func end() {
	if hasHadChildren() {
		note(keyChildren, 0)
	}
	note(keyEnded, 0)
}

// Those that have been waited for show in its usage. The others are looked for, and left alone.
func hasHadChildren() bool {
	const anyChild = 0
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	_, _, failure := syscall.Syscall6(syscall.SYS_WAITID, anyChild, 0, 0,
		syscall.WEXITED|syscall.WNOHANG|syscall.WNOWAIT, 0, 0)
	return usage.Maxrss > 0 || failure != syscall.ECHILD
}

// Share stands where a package's variable is changed. Initialisers do the same for every test.
func Share() {
	if hasBegun.Load() {
		note(keySharing, 0)
	}
}

// Unordered stands in a loop over a map.
func Unordered() {
	note(keyUnordered, 0)
}

// Subtest hands on the function of one, which a filter may then keep from running.
func Subtest[T any](parent interface{ Name() string }, sharesState bool, function T) T {
	if sharesState {
		Share()
	}
	name := parent.Name()
	if hash := hashText(name); shared != nil && find(keyParent, hash) == nil {
		add(keyParent, hash, name)
	}
	return function
}
