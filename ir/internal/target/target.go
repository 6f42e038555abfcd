// Package target derives a module's data layout from its layout string and its target triple.
package target

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Triple is a parsed target triple. The zero value is the absent triple.
type Triple struct {
	arch string
	// os and environment have no version suffix, and are empty if absent.
	os, environment string
	// recognized means that os and environment are what both LLVM and clang's normalization take them to be.
	recognized bool
}

// ParseTriple parses "arch-vendor-os-environment". Components are compared whole, never as substrings.
func ParseTriple(text string) Triple {
	components := strings.Split(text, "-")
	t := Triple{arch: components[0], recognized: true}
	for i, component := range components[1:] {
		os, environment := parseOS(component), parseEnvironment(component)
		switch {
		case component == "" || component == "unknown" || component == "none":
		case os != "" && t.os == "" && (i == 1 || i == 0 && getObjectFormat(os) == elf):
			t.os = os
		case environment != "" && t.environment == "" && (i == 2 || !isILP32(environment)):
			t.environment = environment
		case i > 0 || os != "" || environment != "":
			t.recognized = false
		}
	}
	return t
}

func trimVersion(component string) string { return strings.TrimRight(component, "0123456789.") }

// parseOS returns the operating system that component names, or "".
func parseOS(component string) string {
	switch os := trimVersion(component); {
	case component == "win32" || component == "mingw32":
		return "windows"
	case slices.Contains([]string{
		"linux", "freebsd", "netbsd", "openbsd", "dragonfly", "solaris", "fuchsia", "haiku", "hurd", "wasi", "wasip",
		"emscripten", "cuda", "nvcl", "amdhsa", "amdpal", "mesa3d", "darwin", "macos", "macosx", "ios", "tvos",
		"watchos",
		"windows",
	}, os):
		return os
	}
	return ""
}

// parseEnvironment returns the environment that component names, or "".
func parseEnvironment(component string) string {
	switch environment := trimVersion(component); {
	case isILP32(component), slices.Contains([]string{"gnu", "musl", "elf", "simulator", "macabi"}, component):
		return component
	case environment == "android" || environment == "msvc":
		return environment
	}
	return ""
}

// isILP32 reports whether environment selects 32-bit pointers on a 64-bit architecture.
func isILP32(environment string) bool {
	return environment == "gnux32" || environment == "muslx32" || environment == "gnu_ilp32"
}

type format uint8

const (
	elf format = iota
	machO
	coff
)

func getObjectFormat(os string) format {
	switch os {
	case "darwin", "macos", "macosx", "ios", "tvos", "watchos":
		return machO
	case "windows":
		return coff
	}
	return elf
}

// IsAbsent reports whether the module states no triple.
func (t Triple) IsAbsent() bool { return t.arch == "" && t.os == "" && t.environment == "" }

// DataLayout returns the entries of LLVM's layout for t that affect sizes, alignments and address spaces. It returns
// "" if the layout is not certain.
func (t Triple) DataLayout() string {
	const x86Pointers = "e-p270:32:32-p271:32:32-p272:64:64-"
	isELF := getObjectFormat(t.os) == elf
	if !t.recognized || t.environment == "elf" && !isELF {
		return ""
	}
	isX64 := t.arch == "x86_64" || t.arch == "amd64"
	isAArch64 := t.arch == "aarch64" || t.arch == "arm64"
	pointers := x86Pointers
	if isILP32(t.environment) {
		if !isELF || !isX64 && !isAArch64 || isAArch64 != (t.environment == "gnu_ilp32") {
			return ""
		}
		pointers += "p:32:32-"
	}
	switch {
	case isX64:
		return pointers + "i64:64-i128:128-f80:128-n8:16:32:64"
	case isAArch64 && isELF:
		return pointers + "i8:8:32-i16:16:32-i64:64-i128:128-n32:64"
	case isAArch64:
		return pointers + "i64:64-i128:128-n32:64"
	case !isELF:
		return ""
	}
	switch t.arch {
	case "i386", "i486", "i586", "i686":
		return x86Pointers + "p:32:32-i128:128-f64:32:64-f80:32-n8:16:32"
	case "riscv64", "loongarch64", "powerpc64le":
		return "e-i64:64-i128:128-n32:64"
	case "riscv32":
		return "e-p:32:32-i64:64-n32"
	case "nvptx64":
		return "e-p6:32:32-i64:64-i128:128-i256:256-n16:32:64"
	case "wasm32":
		const wasm = "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20"
		if t.os == "emscripten" {
			return wasm + "-f128:64"
		}
		return wasm
	case "amdgcn":
		return "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-" +
			"n32:64-A5-G1-ni:7:8:9"
	}
	return ""
}

// ParseLayout is [ir.ParseLayout], with the width of C's int taken from t.
func (t Triple) ParseLayout(dataLayout string) (*ir.Layout, error) {
	layout, err := ir.ParseLayout(dataLayout)
	if err == nil && (t.arch == "avr" || t.arch == "msp430") {
		layout.CIntBits = 16
	}
	return layout, err
}
