// Package contracttest holds the Go code of the memory, pointer, aggregate and phi queries to the contracts that
// rules/core declares.
//
// Its tests generate random LLVM functions, run them in an interpreter, call each query at each op that ran, and
// evaluate the text of the contract on the recorded run. The interpreter shares no code with the analyses or with the
// rule checker. The package has no other content.
package contracttest
