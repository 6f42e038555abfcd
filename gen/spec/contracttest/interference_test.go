package contracttest_test

import "fmt"

// This file emits what the scans of the memory analysis must get right: two accesses to one address, with something
// between them that may or may not touch it.

// emitInterference emits such a sequence, and then reads the address.
func (g *generator) emitInterference() {
	scopeLength, typ := len(g.scope), g.pickType()
	size := g.getSize(typ)
	address := g.pickAddress(size, true)
	alias, value := g.emitAlias(address), g.pickOperand(typ)
	switch g.rng.IntN(6) {
	case 0, 1:
		value = g.emitLoadFrom(typ, address)
	case 2:
		g.emitTransferBetween(address, g.pickAddress(size, false), size)
	default:
		g.emitStoreTo(value, address)
	}
	if g.rng.IntN(6) > 0 {
		g.emitInterveningOp(alias, size)
	}
	g.emitLaterAccess(address, value)
	g.observeUsually(g.emitLoadFrom(typ, pick(g.rng, address, alias)))
	g.scope = g.scope[:scopeLength]
}

// emitAlias returns a pointer that may equal p, in a way that an analysis may miss.
func (g *generator) emitAlias(p variable) variable {
	switch g.rng.IntN(8) {
	case 0:
		return g.define("ptr", p.size, "select %s, %s, %s", g.pickVariable("i1"), p, g.pickVariable("ptr"))
	case 1:
		return g.define("ptr", p.size, "inttoptr %s to ptr", g.define("i64", 0, "ptrtoint %s to i64", p))
	case 2:
		g.emit("store %s, ptr @%s, align 1", p, mutableGlobal)
		return g.define("ptr", p.size, "load ptr, ptr @%s, align 1", mutableGlobal)
	case 3:
		// The chain is longer than the analyses follow.
		index := g.define("i8", 0, "and i8 %%b, 0")
		for range 13 {
			p = g.define("ptr", p.size, "getelementptr i8, %s, %s", p, index)
		}
		return p
	case 4:
		g.emit("call void @unknown(%s)", p)
		return p
	case 5:
		return variable{pick(g.rng, "%p", "%q", "@"+mutableGlobal), "ptr", 8}
	}
	return g.pickAddress(1, true)
}

func (g *generator) emitTransferBetween(to, from variable, size int) {
	g.emit("call void @llvm.memmove.p0.p0.i8(%s, %s, i8 %d, i1 false)", to, from, size)
}

// emitInterveningOp emits an op that may read, write or publish up to size bytes at p.
func (g *generator) emitInterveningOp(p variable, size int) {
	const ordered = "load atomic i32, ptr @word seq_cst, align 1"
	size = min(size, p.size)
	switch g.rng.IntN(10) {
	case 0, 1, 2:
		g.emitStoreTo(g.pickOperand("i8"), p)
	case 3:
		g.observeUsually(g.emitLoadFrom("i8", p))
	case 4:
		g.emitTransferBetween(variable{name: "%" + noaliasParam, typ: "ptr"}, p, size)
	case 5:
		g.emit("%s", pick(g.rng, "store atomic i32 1, ptr @word seq_cst, align 1", g.newName("%v")+" = "+ordered))
	case 6:
		g.emitMarker()
	case 7:
		g.observeUsually(g.define("i8", 0, "call i8 @%s", pick(g.rng, "inspect()", fmt.Sprintf("peek(%s)", p))))
	default:
		g.emit("call void @%s", pick(g.rng, "halt()", "unknown(ptr null)", fmt.Sprintf("fill(%s)", p)))
	}
}

// emitLaterAccess emits an access that an earlier one, of value at address, might make redundant or dead.
func (g *generator) emitLaterAccess(address, value variable) {
	size := g.getSize(value.typ)
	switch g.rng.IntN(7) {
	case 0:
		g.emitStoreTo(value, address)
	case 1, 2:
		g.emitStoreTo(g.pickOperand(value.typ), address)
	case 3:
		g.emitStoreTo(variable{name: "0", typ: "i8"}, g.emitByteOffset(address, min(g.rng.IntN(3), max(size-1, 0))))
	case 4:
		g.emitTransferBetween(variable{name: "%" + noaliasParam, typ: "ptr"}, address, size)
	case 5:
		for _, typ := range accessedTypes {
			if g.getSize(typ) == size && g.rng.IntN(2) == 0 {
				g.observeUsually(g.emitLoadFrom(typ, address))
			}
		}
	}
}
