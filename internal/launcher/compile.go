package launcher

import (
	"bytes"
	"os"
	"path/filepath"
)

// compileUnit runs the compiler job j as a frontend job, the rewriting step and a backend job.
func (l *launch) compileUnit(j job, unit Unit) (exitStatus int, err error) {
	var diagnostics bytes.Buffer
	defer diagnostics.WriteTo(os.Stderr) //nolint:errcheck // there is no other stream to report to
	exitStatus, err = l.runTool(j.makeFrontendJob(unit.OptimizedIR), &diagnostics)
	if exitStatus != 0 || err != nil {
		return exitStatus, err
	}
	if err := l.rewrite(unit); err != nil {
		return 0, err
	}
	frontendLength := diagnostics.Len()
	backend := j.makeBackendJob(unit.RewrittenIR)
	exitStatus, err = l.runTool(backend, &diagnostics)
	if err != nil || !hasWarningOrError(diagnostics.Bytes()[frontendLength:]) || j.getInput() == "-" {
		return exitStatus, err
	}

	// The backend job has no source file, so its diagnostics lack their locations and ignore "#pragma diagnostic".
	// Those of the unsplit job replace them.
	diagnostics.Reset()
	originalStatus, err := l.runTool(j.redirectOutputs(filepath.Join(l.tempDirectory, "discarded")), &diagnostics)
	if originalStatus != 0 || err != nil || exitStatus == 0 {
		return originalStatus, err
	}
	// Either -Werror failed the backend job on a warning that the source suppresses, or this reports the real error.
	return l.runTool(append(backend, "-w"), &diagnostics)
}

func hasWarningOrError(diagnostics []byte) bool {
	return bytes.Contains(diagnostics, []byte("warning: ")) || bytes.Contains(diagnostics, []byte("error: "))
}
