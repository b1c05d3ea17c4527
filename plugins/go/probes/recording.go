//go:build go1.18

// Package probes is what rewritten code calls. It notes rows in memory that it shares with testkin,
// so a crash loses nothing: src/backends/go/wire/recording.h has the layout.
//
// Nothing here allocates, takes a lock, or lets a value escape, since tests measure all three. The
// constraint on each file lets it have type parameters within an old module.
package probes

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

const (
	variable    = "TESTKIN_GO_RECORDING"
	mostRows    = 1 << 21
	mostText    = 1 << 24
	ordinalBits = 18
	chainBits   = 15
	golden      = 0x9e3779b97f4a7c15
)

// Modes.
const (
	recording = iota + 1
	control
)

// The keys of rows that belong to no function.
const (
	keyBegun = iota + 1
	keyEnded
	keyChildren
	keySharing
	keyParent
	keyOutOfSteps
	keyUnordered
)

type row struct {
	key, detail uint64
	count       atomic.Uint64
	next, text  uint32
}

type memory struct {
	mode, mutant, mostSteps uint64
	rowCount, textSize      atomic.Uint32
	rows                    [mostRows]row
	text                    [mostText]byte
}

var (
	shared     *memory // nil in a child process
	isCounting bool
	chains     [1 << chainBits]atomic.Uint32 // each is 1 + the number of a row, as `next` is
	spareRow   row
	steps      uint64
	mostSteps  = ^uint64(0)
)

func init() {
	path, isSet := syscall.Getenv(variable)
	if !isSet {
		return
	}
	syscall.Unsetenv(variable)
	file, _ := syscall.Open(path, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	bytes, err := syscall.Mmap(file, 0, int(unsafe.Sizeof(*shared)),
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	syscall.Close(file)
	if err != nil {
		return
	}
	shared = (*memory)(unsafe.Pointer(&bytes[0]))
	isCounting = shared.mode == recording || shared.mode == control
	mutant, mostSteps = shared.mutant, shared.mostSteps
	if shared.mode == control {
		mutantMask = 0
	}
}

// The keys of one function have neighbouring chains, so that a short test touches few pages.
func chainOf(key, detail uint64) *atomic.Uint32 {
	return &chains[((key>>ordinalBits+detail)*golden>>(64-chainBits)+key)%(1<<chainBits)]
}

func find(key, detail uint64) *row {
	for number := chainOf(key, detail).Load(); number != 0; {
		own := &shared.rows[(number-1)%mostRows]
		if own.key == key && own.detail == detail {
			return own
		}
		number = own.next
	}
	return nil
}

// Two goroutines may both add one row, which does no harm.
func add(key, detail uint64, text string) *row {
	if shared.rowCount.Load() >= mostRows {
		return &spareRow
	}
	number := shared.rowCount.Add(1)
	own := &shared.rows[(number-1)%mostRows]
	own.key, own.detail, own.text = key, detail, 0
	own.count.Store(0)
	if text != "" {
		own.text = addText(text)
	}
	for chain := chainOf(key, detail); ; {
		own.next = chain.Load()
		if chain.CompareAndSwap(own.next, number) {
			return own
		}
	}
}

// It returns 1 + the offset of the copy, or 0 if there is no room.
func addText(text string) uint32 {
	size := uint32(len(text) + 1)
	end := shared.textSize.Add(size)
	if end > mostText || end < size {
		return 0
	}
	copy(shared.text[end-size:], text)
	shared.text[end-1] = 0
	return end - size + 1
}

func note(key, detail uint64) {
	if shared != nil && find(key, detail) == nil {
		add(key, detail, "")
	}
}

// Count stands at the start of a block. Under a mutant it only takes a step.
//
//go:norace
func Count(key uint64) {
	if !isCounting {
		if steps++; steps > mostSteps {
			note(keyOutOfSteps, 0)
			syscall.Exit(1)
		}
		return
	}
	own := find(key, 0)
	if own == nil {
		own = add(key, 0, "")
	}
	own.count.Add(1)
}
