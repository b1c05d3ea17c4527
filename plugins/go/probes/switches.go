//go:build go1.18

package probes

// All mutants are compiled in, and one is on. A switch is only asked where its mutant would make a
// difference. A control, which has no mutant, notes each switch that is asked: no other mutant can
// change that test's run, so no other has to be tried.

import (
	"strings"
	"unicode/utf8"
	"unsafe"
)

const detailOfSwitch = 1

var (
	mutant     uint64
	mutantMask = ^uint64(0) // 0 in a control, where every key then matches
)

func matches(key uint64) bool {
	return (key^mutant)&mutantMask == 0
}

func ask(key uint64) bool {
	if mutantMask == 0 {
		note(key, detailOfSwitch)
	}
	return key == mutant
}

func On(key uint64) bool {
	return matches(key) && ask(key)
}

// unsafe.String would take a newer language than the module's may be.
func bytesOf[T any](value *T) string {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
	return *(*string)(unsafe.Pointer(&bytes))
}

func isZero[T any](value *T) bool {
	bytes := bytesOf(value)
	for index := 0; index < len(bytes); index++ {
		if bytes[index] != 0 {
			return false
		}
	}
	return true
}

func Zero[T any](key uint64, value T) (zero T) {
	if matches(key) && !isZero(&value) && ask(key) {
		return zero
	}
	return value
}

func Keep[T any](kept *T, value T) T {
	*kept = value
	return value
}

func Instead[T any](key uint64, value T, other *T) T {
	if matches(key) && bytesOf(&value) != bytesOf(other) && ask(key) {
		return *other
	}
	return value
}

func Next[T number](key uint64, value T) T {
	if On(key) {
		value++
	}
	return value
}

func Previous[T number](key uint64, value T) T {
	if On(key) {
		value--
	}
	return value
}

func Negated[T number](key uint64, value T) T {
	if value != 0 && On(key) {
		return -value
	}
	return value
}

func AllOnes[T integer](key uint64, value T) T {
	if On(key) {
		return ^T(0)
	}
	return value
}

func Flipped[T ~bool](key uint64, value T) T {
	return value != T(On(key))
}

// Shortened drops the first character, and gives an empty text one.
func Shortened[T ~string](key uint64, value T) T {
	if !On(key) {
		return value
	}
	if value == "" {
		return "x"
	}
	_, size := utf8.DecodeRuneInString(string(value))
	return value[size:]
}

// Unwrapped takes a format for fmt.Errorf.
func Unwrapped[T ~string](key uint64, value T) T {
	if On(key) {
		return T(strings.ReplaceAll(string(value), "%w", "%v"))
	}
	return value
}
