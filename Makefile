GO ?= go
MODULE = github.com/rulegen/rulegen
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST = dist
FUZZTIME ?= 10m
export CGO_ENABLED = 0

.PHONY: all generate test test-llvm test-race lint verify mutate fuzz bench bench-loop score dist

# These need Go alone.
all:
	$(GO) build -o bin/ ./cmd/...

generate:
	$(GO) generate ./...
	$(GO) -C examples/query generate ./...

test:
	$(GO) test ./...

fuzz:
	$(GO) test ./gen -run '^$$' -fuzz FuzzLoad -fuzztime $(FUZZTIME) -fuzzminimizetime 20x
	$(GO) test ./ir/llvm -run '^$$' -fuzz Fuzz -fuzztime $(FUZZTIME) -fuzzminimizetime 20x
	$(GO) test ./ir/mlir -run '^$$' -fuzz Fuzz -fuzztime $(FUZZTIME) -fuzzminimizetime 20x
	$(GO) test ./runtime -run '^$$' -fuzz FuzzRewriter -fuzztime $(FUZZTIME) -fuzzminimizetime 20x

# Also needs tar, zip and shasum. An archive has the licence of each module that is linked in; that of x/tools is Go's too.
dist:
	rm -rf $(DIST)/rulegen-*
	set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; name=rulegen-$(VERSION)-$$GOOS-$$GOARCH; \
		$(GO) build -trimpath -o $(DIST)/$$name/ -ldflags '-s -w -X $(MODULE)/internal/cli.release=$(VERSION)' ./cmd/...; \
		mkdir $(DIST)/$$name/examples $(DIST)/$$name/licenses; \
		cp -R LICENSE *.md docs $(DIST)/$$name/; \
		cp examples/*.ll examples/*.rules $(DIST)/$$name/examples/; \
		$(GO) list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u | \
		while read -r module directory; do \
			find "$$directory" -maxdepth 1 \( -iname 'licen[cs]e*' -o -name 'COPYING*' \) -exec cat {} + > $(DIST)/$$name/licenses/$$(echo $$module | tr / -).txt; \
		done; \
		if [ $$GOOS = windows ]; then (cd $(DIST) && zip -qr $$name.zip $$name); else tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; fi; \
		rm -rf $(DIST)/$$name; \
	done
	cd $(DIST) && shasum -a 256 rulegen-* > SHA256SUMS

# These need the programs that .ci/run installs.
test-llvm:
	$(GO) test -tags llvm ./...

test-race:
	CGO_ENABLED=1 $(GO) test -race ./ir/... ./runtime ./runtime/coverage ./opt
	CGO_ENABLED=1 $(GO) test -race ./examples -run Goroutines

lint: all
	$(GO) vet -tags llvm ./...
	for system in darwin windows; do GOOS=$$system $(GO) build ./cmd/rulegen ./opt || exit; done
	golangci-lint run ./...
	bin/rulegen fmt --check rules examples
	bin/rulegen generate --check --out generated rules/all.rules

verify: all
	bin/rulegen verify --min-proved 95 rules/all.rules

mutate:
	$(GO) run ./tools/mutate

bench: all
	$(GO) run ./tools/bench $(PROGRAMS)

# make bench-loop VERIFY=1 also proves every rule from nothing.
bench-loop: all
	$(GO) run ./tools/bench --loop $(if $(VERIFY),--verify)

# make score TESTS=llvm-project/llvm/test/Transforms/InstCombine
score:
	$(GO) run ./tools/score $(TESTS)
