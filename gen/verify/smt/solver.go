package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	// stepCost is the nominal duration of one unit of Z3's resource counter. Budgets are enforced in those units, so an
	// answer does not depend on the speed or the load of the machine.
	stepCost = 200 * time.Nanosecond
	// A query is killed after timeoutFactor times its budget plus gracePeriod of wall-clock time.
	timeoutFactor = 10
	gracePeriod   = 2 * time.Second
	// commandTimeout is the wall-clock limit of a command that does not solve.
	commandTimeout = 10 * time.Second
	// maxStepCount is the count at which a process is restarted, long before its counter could overflow.
	maxStepCount = 1 << 30
	// endOfReply is echoed after every request.
	endOfReply = "done"
)

var (
	errTimeout     = errors.New("it does not answer")
	errExitedEarly = errors.New("it ended early")
)

// Solver is a Z3 process that one goroutine reuses. It starts on first use.
type Solver struct {
	// Path is the executable to run.
	Path string

	stepCount int
	kill      context.CancelFunc
	process   *exec.Cmd
	stdin     io.Writer
	stdout    *bufio.Reader
}

// Close stops the process. A later query starts a new one.
func (s *Solver) Close() {
	if s.process != nil {
		s.kill()
		_ = s.process.Wait() // the error only reports the kill
		s.process = nil
	}
}

func (s *Solver) startProcess() error {
	ctx, kill := context.WithCancel(context.Background())
	// No script reads a float result that SMT-LIB leaves unspecified, so Z3 may fix those and stay within bit-vectors.
	process := exec.CommandContext(ctx, s.Path, "-smt2", "-in", "rewriter.hi_fp_unspecified=true")
	stdin, stdinErr := process.StdinPipe()
	stdout, stdoutErr := process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, process.Start()); err != nil {
		kill()
		const installation = "`apt install z3`, `brew install z3`, or github.com/Z3Prover/z3/releases"
		return fmt.Errorf("cannot start Z3 (%s): %w", installation, err)
	}
	*s = Solver{Path: s.Path, kill: kill, process: process, stdin: stdin, stdout: bufio.NewReader(stdout)}
	return nil
}

// runCommands sends commands and returns their output. After an error the process has been stopped.
func (s *Solver) runCommands(ctx context.Context, commands string, timeout time.Duration) (string, error) {
	if s.process == nil {
		if err := s.startProcess(); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimeout)
	defer cancel()
	var reply string
	done := make(chan error, 1)
	go func(stdin io.Writer, stdout *bufio.Reader) {
		var err error
		reply, err = exchangeMessages(stdin, stdout, commands)
		done <- err
	}(s.stdin, s.stdout)
	var err error
	select {
	case <-ctx.Done():
		err = context.Cause(ctx)
	case err = <-done:
		if err == nil {
			return reply, nil
		}
	}
	s.Close()
	return "", fmt.Errorf("the solver %s failed: %w", s.Path, err)
}

// exchangeMessages writes commands to stdin, and reads stdout up to the endOfReply that follows them.
func exchangeMessages(stdin io.Writer, stdout *bufio.Reader, commands string) (string, error) {
	if _, err := io.WriteString(stdin, commands+"(echo \""+endOfReply+"\")\n"); err != nil {
		return "", errExitedEarly
	}
	var reply strings.Builder
	for {
		line, err := stdout.ReadString('\n')
		switch {
		case err != nil:
			return "", errExitedEarly
		case strings.Trim(line, "\"\r\n") == endOfReply:
			return strings.TrimSpace(reply.String()), nil
		}
		reply.WriteString(line)
	}
}

// Version returns the version of Z3, or an error if it does not run.
func (s *Solver) Version(ctx context.Context) (string, error) {
	return s.runCommands(ctx, "(get-info :version)\n", commandTimeout)
}

// Solve looks for values of the other variables that satisfy query for all values of the variables in universal. The
// status is [term.Unknown] if query has a parametric sort or an x86_fp80. A model may be spurious if query has an FRem.
func (s *Solver) Solve(
	ctx context.Context, query *term.Term, universal []*term.Term, budget time.Duration,
) (term.Result, error) {
	script, freeVars, isSupported := encodeOverBits(query, universal)
	if !isSupported {
		return term.Result{}, nil
	}
	tactic := "(then simplify fpa2bv simplify propagate-values solve-eqs " +
		"(or-else (then (fail-if (not is-qfbv)) qfbv) smt))"
	if len(universal) > 0 {
		tactic = "(then simplify fpa2bv simplify bv)"
	}
	return s.checkScript(ctx, script, tactic, freeVars, budget)
}

// SolveOverIntegers decides an over-approximation of query, which has no float, in integer arithmetic. Only the status
// [term.Unsat] carries over to query, and the model is empty.
func (s *Solver) SolveOverIntegers(ctx context.Context, query *term.Term, budget time.Duration) (term.Result, error) {
	return s.checkScript(ctx, encodeOverIntegers(query), "(then simplify propagate-values solve-eqs smt)", nil, budget)
}

// checkScript solves the assertions of script with tactic, and reads the values of vars if they are satisfiable.
func (s *Solver) checkScript(
	ctx context.Context, script, tactic string, vars []*term.Term, budget time.Duration,
) (result term.Result, _ error) {
	if s.stepCount > maxStepCount {
		s.Close()
	}
	stepLimit := int(min(max(1, budget/stepCost), maxStepCount))
	const template = "(set-option :rlimit %d)\n(push)\n%s(check-sat-using %s)\n(set-option :rlimit 0)\n"
	reply, err := s.runCommands(ctx, fmt.Sprintf(template, stepLimit, script, tactic), timeoutFactor*budget+gracePeriod)
	var followUp strings.Builder
	switch {
	case errors.Is(err, errTimeout):
		return term.Result{Status: term.Interrupted, Spent: budget}, nil
	case err != nil:
		return result, err
	case reply == "unsat":
		result.Status = term.Unsat
	case reply == "sat":
		result.Status = term.Sat
		for _, v := range vars {
			fmt.Fprintf(&followUp, "(eval %s :completion true)\n", getVariableName(v))
		}
	case reply != "unknown" && !strings.Contains(reply, "canceled") && !strings.Contains(reply, "resource limit"):
		s.Close()
		return result, fmt.Errorf("the solver %s answered %q", s.Path, reply)
	default:
		followUp.WriteString("(get-info :reason-unknown)\n")
	}
	reply, err = s.runCommands(ctx, followUp.String()+"(pop)\n(get-info :rlimit)\n", commandTimeout)
	if err != nil {
		return term.Result{}, err
	}
	reply, counter, _ := strings.Cut(reply, "(:rlimit ")
	if stepCount, err := strconv.Atoi(strings.TrimSuffix(counter, ")")); err == nil {
		// Z3 also receives Ctrl-C, and then returns early. That says nothing about the query.
		wasCanceled := strings.Contains(reply, "canceled") || strings.Contains(reply, "keyboard")
		if result.Status == term.Unknown && stepCount-s.stepCount < stepLimit/2 && wasCanceled {
			result.Status = term.Interrupted
		}
		result.Spent = time.Duration(stepCount-s.stepCount) * stepCost
		s.stepCount = stepCount
	}
	if result.Status == term.Sat {
		result.Model, err = parseModel(reply, vars)
	}
	return result, err
}

// parseModel reads the value of each of vars from reply.
func parseModel(reply string, vars []*term.Term) (term.Model, error) {
	words, model := strings.Fields(reply), term.Model{}
	toGoLiteral := strings.NewReplacer("#", "0", "true", "1", "false", "0")
	for i, v := range vars {
		n, ok := new(big.Int), len(words) == len(vars)
		if ok {
			_, ok = n.SetString(toGoLiteral.Replace(words[i]), 0)
		}
		if !ok {
			return nil, fmt.Errorf("cannot read the solver's model %q", reply)
		}
		model[v] = ir.FromBig(v.Bits, n).WithFormat(v.Format)
	}
	return model, nil
}
