package ir

// Save starts a transaction: every change from here on can be undone. Transactions nest.
// While none is open, a change costs one more comparison.
func (f *Func) Save() { f.savepoints = append(f.savepoints, len(f.undoLog)) }

// Revert undoes every change since the latest open [Func.Save], and ends that transaction.
// The ops created since then must not be used again. It panics if no transaction is open.
func (f *Func) Revert() {
	mark := f.latestSavepoint()
	for i := len(f.undoLog) - 1; i >= mark; i-- {
		f.undoLog[i]()
	}
	f.watchedEditCount++
	clear(f.undoLog[mark:])
	f.undoLog = f.undoLog[:mark]
	f.Accept()
}

// Accept ends the latest open transaction and keeps its changes, which an enclosing one can still revert.
// It panics if no transaction is open.
func (f *Func) Accept() {
	f.latestSavepoint()
	f.savepoints = f.savepoints[:len(f.savepoints)-1]
	if len(f.savepoints) == 0 {
		f.savepoints, f.undoLog = nil, nil
	}
}

func (f *Func) latestSavepoint() int {
	if f.savepoints == nil {
		panic("ir: Revert or Accept without Save")
	}
	return f.savepoints[len(f.savepoints)-1]
}

func (f *Func) recordUndo(undo func()) { f.undoLog = append(f.undoLog, undo) }

// recordFieldUndo logs the current value of field, so that Revert restores it.
func recordFieldUndo[T any](f *Func, field *T) {
	oldValue := *field
	f.recordUndo(func() { *field = oldValue })
}
