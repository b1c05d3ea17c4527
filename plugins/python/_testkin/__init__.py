"""What runs inside Python to record its tests, and to run them on mutants.

It instruments, counts and tells. All judging is testkin's: see src/backends/plugin/wire/log.h.
"""
