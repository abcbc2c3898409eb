// Package powercut cuts the power under a server that writes to SQLite, and looks for every acknowledged write afterwards.
//
// A killed process loses nothing that it gave to the kernel. So the real binary runs with a small library, testdata/shim.c,
// which notes what was not yet synced and kills the server at a chosen write or sync. The test then does to those bytes
// what a disk may do: it keeps, drops or tears each sector. It needs Linux and a C compiler.
//
//	go test ./tests/powercut -v -cuts 200 -seed 7
package powercut
