# A C build with the rules between clang's optimizer and its code generator.
#
#   make                        builds ./checksum with the built-in rules
#   make RULES=../my.rules      tries your own before them
#   make RULES=target.rules RULEFLAGS=--no-builtins
#                               applies only yours, which a rule that undoes a built-in one needs
#   make CORPUS=corpus          saves the IR that the rules were given, for ruleopt --coverage

CLANG   ?= clang-22
RULEOPT ?= ruleopt
CFLAGS  ?= -O2
CC      := $(RULEOPT) $(addprefix --rules=,$(RULES)) $(addprefix --corpus=,$(CORPUS)) $(RULEFLAGS) --launch $(CLANG)
OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c))

checksum: $(OBJECTS)
	$(CC) $(LDFLAGS) $^ -o $@

$(OBJECTS): $(wildcard *.h) $(RULES) cc-command

# This file changes when CC does, so that a different selection of rules rebuilds every object.
cc-command: FORCE
	@echo '$(CC)' | cmp -s - $@ || echo '$(CC)' > $@

.PHONY: clean FORCE
clean:
	rm -f $(OBJECTS) cc-command checksum
