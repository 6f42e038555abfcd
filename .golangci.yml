version: "2"
run:
  build-tags: [llvm]
linters:
  enable: [gocritic, iotamixing, lll]
  exclusions:
    rules:
      # ClassBits counts the float classes that precede it.
      - path: ir/floatbits.go
        linters: [iotamixing]
  settings:
    gocritic:
      disable-all: true
      enabled-checks: [initClause, ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/tools/lint/rules.go
    lll:
      line-length: 120
      tab-width: 4
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
