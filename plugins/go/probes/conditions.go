//go:build go1.18

package probes

// Conditions and comparisons have probes and mutants in one call.

// A Relation holds a bit for each result of a comparison that makes it true.
type Relation uint8

const (
	Less Relation = 1 << iota
	Equal
	Greater
	unordered
	LessOrEqual    = Less | Equal
	GreaterOrEqual = Greater | Equal
	NotEqual       = Less | Greater | unordered
)

// Branch has five keys: the blocks for true and for false, the mutants that force the other side of
// each, and the one that negates it.
func Branch[T ~bool](key uint64, value T) T {
	side := choose(bool(value), 0, 1)
	Count(key + side)
	return value != T(On(key+2+side) || On(key+4))
}

// The key after a comparison's is that of its mutant, which has `<=` for `<` or the like.
func holds[T number | ~string](key uint64, left T, relation Relation, right T) bool {
	switch {
	case left == right:
		isOrder := relation != Equal && relation != NotEqual
		return (relation&Equal != 0) != (isOrder && On(key+1))
	case left < right:
		return relation&Less != 0
	case left > right:
		return relation&Greater != 0
	}
	return relation&unordered != 0
}

func isRecording() bool {
	return isCounting && mutantMask != 0
}

func Integers[T integer](key uint64, left T, relation Relation, right T) bool {
	if isRecording() {
		noteIntegers(key, left, right)
	}
	return holds(key, left, relation, right)
}

func Floats[T float](key uint64, left T, relation Relation, right T) bool {
	if isRecording() {
		noteFloats(key, float64(left), float64(right))
	}
	return holds(key, left, relation, right)
}

func Texts[T ~string](key uint64, left T, relation Relation, right T) bool {
	if isRecording() {
		noteTexts(key, string(left), string(right))
	}
	return holds(key, left, relation, right)
}
