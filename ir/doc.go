// Package ir is the SSA form that rules match and rewrite: functions, blocks, ops and values with use lists, interned
// types and constants, arithmetic on constants, a builder, transactions and a verifier.
//
// A [Context] owns the types and constants of one module and is safe for concurrent use. A [Func] belongs to one
// goroutine at a time. Constants and globals have no use lists, so the functions of a module can change in parallel.
//
// The packages ir/llvm and ir/mlir read and write text.
package ir
