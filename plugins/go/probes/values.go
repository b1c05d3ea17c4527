//go:build go1.18

package probes

// The kinds of value, and what comparisons saw. The numbers are those of
// src/backends/plugin/wire/log.h. Each probe hands its value on.

import (
	"math"
	"math/bits"
	"reflect"
	"unsafe"
)

type (
	integer interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
	}
	float  interface{ ~float32 | ~float64 }
	number interface{ integer | float }
)

const (
	shapeAny = iota
	shapeFalse
	shapeTrue
	shapeZero
	shapeOne
	shape8Bits
	shape32Bits
	shape53Bits
	shapeHuge
	shapeInfinite
	shapeNaN
	shapeEmpty
	shapeSingle
	shapeSeveral
	shapeLetter
	shapeDigit
	_
	shapeNil
)

const (
	isNegative = 32 << iota
	isBlank
	isNotASCII
	isNotPrintable
)

const (
	shapeBits     = 9
	hasValue      = 8
	valueShift    = 4
	operandShift  = 10
	bytesRead     = 64
	largestHashed = 1 << 16
)

func shapeOfInteger[T integer](value T) uint64 {
	size, sign := uint64(value), uint64(0)
	if value < 0 {
		size, sign = -size, isNegative
	}
	switch length := bits.Len64(size); {
	case length <= 1:
		return sign | (shapeZero + size)
	case length <= 8:
		return sign | shape8Bits
	case length <= 32:
		return sign | shape32Bits
	case length <= 53:
		return sign | shape53Bits
	}
	return sign | shapeHuge
}

func shapeOfFloat(value float64) uint64 {
	sign := math.Float64bits(value) >> 63 * isNegative
	switch {
	case math.IsNaN(value):
		return shapeNaN
	case math.IsInf(value, 0):
		return sign | shapeInfinite
	case value == 0:
		return sign | shapeZero
	}
	return sign | shapeAny
}

func shapeOfSize(size int) uint64 {
	if size > 1 {
		return shapeSeveral
	}
	return shapeEmpty + uint64(size)
}

//go:norace
func shapeOfText(text string) uint64 {
	switch {
	case text == "":
		return shapeEmpty
	case len(text) == 1 && (text[0]|' ')-'a' < 26:
		return shapeLetter
	case len(text) == 1 && text[0]-'0' < 10:
		return shapeDigit
	}
	shape := shapeOfSize(len(text)) | isBlank
	for index := 0; index < len(text) && index < bytesRead; index++ {
		own := text[index]
		if own != ' ' && (own < '\t' || own > '\r') {
			shape &^= isBlank
		}
		if own > 0x7f {
			shape |= isNotASCII
		} else if own < ' ' || own == 0x7f {
			shape |= isNotPrintable
		}
	}
	return shape
}

func choose(condition bool, then, otherwise uint64) uint64 {
	if condition {
		return then
	}
	return otherwise
}

func Truth[T ~bool](key uint64, value T) T {
	note(key, choose(bool(value), shapeTrue, shapeFalse))
	return value
}

func Integer[T integer](key uint64, value T) T {
	note(key, shapeOfInteger(value))
	return value
}

func Float[T float](key uint64, value T) T {
	note(key, shapeOfFloat(float64(value)))
	return value
}

func Text[T ~string](key uint64, value T) T {
	note(key, shapeOfText(string(value)))
	return value
}

func Bytes[T ~[]byte](key uint64, value T) T {
	text := *(*string)(unsafe.Pointer(&value))
	note(key, choose(value == nil, shapeNil, shapeOfText(text)))
	return value
}

func Slice[T ~[]E, E any](key uint64, value T) T {
	note(key, choose(value == nil, shapeNil, shapeOfSize(len(value))))
	return value
}

// Map may look at one whose lock is not taken yet.
//
//go:norace
func Map[T ~map[K]V, K comparable, V any](key uint64, value T) T {
	note(key, choose(value == nil, shapeNil, shapeOfSize(len(value))))
	return value
}

// Reference takes a pointer, a function or a channel.
func Reference[T any](key uint64, value T) T {
	note(key, choose(isZero(&value), shapeNil, shapeAny))
	return value
}

// Dynamic takes an interface, or a value whose type is a parameter.
func Dynamic[T any](key uint64, value T) T {
	boxed := any(value)
	noteDynamic(key, (*box)(unsafe.Pointer(&boxed)))
	return value
}

// A box is an interface as it lies in memory. To hand the interface itself to reflect would make
// its value escape.
type box struct {
	dynamicType uintptr
	data        unsafe.Pointer
}

func noteDynamic(key uint64, boxed *box) {
	if shared == nil || boxed.dynamicType == 0 {
		note(key, shapeNil)
		return
	}
	var empty any
	(*box)(unsafe.Pointer(&empty)).dynamicType = boxed.dynamicType
	own := reflect.TypeOf(empty)
	detail := uint64(boxed.dynamicType)<<shapeBits | shapeOfData(own.Kind(), boxed.data)
	if find(key, detail) == nil {
		add(key, detail, own.String())
	}
}

//go:norace
func shapeOfData(kind reflect.Kind, data unsafe.Pointer) uint64 {
	switch kind {
	case reflect.Bool:
		return choose(*(*bool)(data), shapeTrue, shapeFalse)
	case reflect.Int:
		return shapeOfInteger(*(*int)(data))
	case reflect.Int8:
		return shapeOfInteger(*(*int8)(data))
	case reflect.Int16:
		return shapeOfInteger(*(*int16)(data))
	case reflect.Int32:
		return shapeOfInteger(*(*int32)(data))
	case reflect.Int64:
		return shapeOfInteger(*(*int64)(data))
	case reflect.Uint:
		return shapeOfInteger(*(*uint)(data))
	case reflect.Uint8:
		return shapeOfInteger(*(*uint8)(data))
	case reflect.Uint16:
		return shapeOfInteger(*(*uint16)(data))
	case reflect.Uint32:
		return shapeOfInteger(*(*uint32)(data))
	case reflect.Uint64:
		return shapeOfInteger(*(*uint64)(data))
	case reflect.Float32:
		return shapeOfFloat(float64(*(*float32)(data)))
	case reflect.Float64:
		return shapeOfFloat(*(*float64)(data))
	case reflect.String:
		return shapeOfText(*(*string)(data))
	case reflect.Slice:
		slice := *(*[]struct{})(data)
		return choose(slice == nil, shapeNil, shapeOfSize(len(slice)))
	case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan:
		return choose(data == nil, shapeNil, shapeAny)
	}
	return shapeAny
}

func mix(hash, more uint64) uint64 {
	hash = (hash + more + 1) * golden
	return hash ^ hash>>29
}

func hashText(text string) (hash uint64) {
	for index := 0; index < len(text); index++ {
		hash = mix(hash, uint64(text[index]))
	}
	return hash
}

func hashOperands(left, right uint64) uint64 {
	return hasValue | mix(mix(0, left), right)>>58<<valueShift
}

// A path may lie in a temporary folder, and so differ on each run.
func isSteady(text string) bool {
	return len(text) <= bytesRead && (len(text) < 2 || text[0] != '/')
}

func operands(left, right uint64) uint64 {
	return (left | right<<shapeBits) << operandShift
}

func noteIntegers[T integer](key uint64, left, right T) {
	near := uint64(2)
	if left < right {
		near = choose(left+1 == right, 1, 0)
	} else if left > right {
		near = choose(left-1 == right, 3, 4)
	}
	if (uint64(left)+largestHashed)|(uint64(right)+largestHashed) < 2*largestHashed {
		near |= hashOperands(uint64(left), uint64(right))
	}
	note(key, near|operands(shapeOfInteger(left), shapeOfInteger(right)))
}

func noteFloats(key uint64, left, right float64) {
	near := choose(left == right, 2, choose(left < right, 0, 4))
	note(key, near|operands(shapeOfFloat(left), shapeOfFloat(right)))
}

func noteTexts(key uint64, left, right string) {
	near := choose(left == right, 2, 4)
	if isSteady(left) && isSteady(right) {
		near |= hashOperands(hashText(left), hashText(right))
	}
	note(key, near|operands(shapeOfText(left), shapeOfText(right)))
}
