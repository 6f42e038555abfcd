package main

import (
	"bytes"
	"os"
	"testing"
)

func TestEnumsFileIsUpToDate(t *testing.T) {
	expected, err := renderEnums()
	if err != nil {
		t.Fatal(err)
	}
	actual, err := os.ReadFile("../enums.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(actual, expected) {
		t.Error("gen/emit/enums.go is stale: run go generate ./gen/emit")
	}
}
