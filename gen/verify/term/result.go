package term

import "time"

// Status is the answer to a satisfiability query.
type Status uint8

// The statuses.
const (
	// Unknown means that the budget was exhausted, or that the procedure does not support the query.
	Unknown Status = iota
	// Interrupted means that the query was canceled or that an external solver hung. It must not be cached.
	Interrupted
	Unsat
	Sat
)

// String returns the status in lower case.
func (s Status) String() string {
	return [...]string{Unknown: "unknown", Interrupted: "interrupted", Unsat: "unsat", Sat: "sat"}[s]
}

// Result is the outcome of a satisfiability query.
type Result struct {
	Status Status
	// Model satisfies the query if Status is [Sat].
	Model Model
	// Spent is the work done. Work is counted in steps and expressed as their nominal duration, so it does not depend
	// on the speed or the load of the machine.
	Spent time.Duration
}
