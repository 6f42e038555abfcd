package launcher

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// plan is the parsed output of clang -###.
type plan struct {
	// banner is the version information, which the driver also prints under -v.
	banner string
	// diagnostics holds the driver's own warnings.
	diagnostics string
	jobs        []job
}

// parsePlan parses output, in which each job is a line of quoted arguments.
func parsePlan(output string) *plan {
	p := &plan{}
	for output != "" {
		if strings.HasPrefix(output, ` "`) {
			var j job
			j, output = parseJob(output)
			p.jobs = append(p.jobs, j)
			continue
		}
		var line string
		line, output, _ = strings.Cut(output, "\n")
		hasSeverity := func(severity string) bool { return strings.Contains(line, severity) }
		switch {
		case slices.ContainsFunc([]string{"warning: ", "note: ", "remark: "}, hasSeverity):
			p.diagnostics += line + "\n"
		case strings.TrimSpace(line) != "(in-process)" && strings.TrimSpace(line) != "":
			p.banner += line + "\n"
		}
	}
	return p
}

// parseJob parses the job at the start of text, and returns the text after it. Within the quotes of an argument a
// backslash escapes the next byte, and a newline does not end the job.
func parseJob(text string) (j job, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var arg []byte
		index := len(` "`)
		for ; index < len(text) && text[index] != '"'; index++ {
			if text[index] == '\\' && index+1 < len(text) {
				index++
			}
			arg = append(arg, text[index])
		}
		j = append(j, string(arg))
		text = text[min(index+1, len(text)):]
	}
	return j, text
}

// findConsumer returns the index of the first later job that reads the output of the job at index, or -1.
func (p *plan) findConsumer(index int) int {
	for later := index + 1; later < len(p.jobs); later++ {
		if p.jobs[later].readsFile(p.jobs[index].getOutput()) {
			return later
		}
	}
	return -1
}

// isFinalCodeGeneration reports whether the job at index generates code that no later job compiles again. Under
// -save-temps, one job emits unoptimized bitcode and the next compiles it.
func (p *plan) isFinalCodeGeneration(index int) bool {
	consumer := p.findConsumer(index)
	return p.jobs[index].generatesCode() && (consumer < 0 || !p.jobs[consumer].generatesCode())
}

// findSource returns the original input of the chain of jobs that leads to the job at index.
func (p *plan) findSource(index int) string {
	source := p.jobs[index].getInput()
	for _, earlier := range slices.Backward(p.jobs[:index]) {
		if earlier.getOutput() == source && source != "-" {
			source = earlier.getInput()
		}
	}
	return source
}

// nameUnit returns [Unit.Name] for the job at index.
func (p *plan) nameUnit(index int) string {
	name := p.deriveName(index)
	duplicateCount := 0
	for earlier := range index {
		if p.isFinalCodeGeneration(earlier) && p.deriveName(earlier) == name {
			duplicateCount++
		}
	}
	if duplicateCount > 0 {
		return fmt.Sprint(name, ".", duplicateCount)
	}
	return name
}

// deriveName names the unit of the job at index after the final output, because intermediate files have random names.
func (p *plan) deriveName(index int) string {
	last := index
	for p.findConsumer(last) >= 0 {
		last = p.findConsumer(last)
	}
	source := p.findSource(index)
	if source == "-" {
		source = "stdin"
	}
	output := p.jobs[last].getOutput()
	switch {
	case output == "" || output == "-" || strings.HasPrefix(output, "/dev/") && !strings.HasPrefix(output, "/dev/shm/"):
		return source
	case p.jobs[last].describeTool() == "linker":
		return output + "-" + filepath.Base(source)
	}
	return strings.TrimSuffix(output, ".o")
}
