package match

import "github.com/rulegen/rulegen/ir"

// declineWithPlaceholder makes the case decline, and returns an opaque constant with which it can continue.
func (c *Context) declineWithPlaceholder(t *ir.Type) *ir.Value {
	c.hasFailed = true
	return t.OpaqueConst("")
}

// CountLanes returns the number of lanes in which an expression over constants is evaluated: 1 if all are splats.
func (c *Context) CountLanes(constants ...*ir.Value) int {
	count := 1
	for _, constant := range constants {
		if constant.Const.IsSplat {
			continue
		}
		if count != 1 && count != constant.Type.Len {
			c.hasFailed = true
			return 0
		}
		count = constant.Type.Len
	}
	return count
}

// SplatConstant returns the constant of type t with n in every lane.
func (c *Context) SplatConstant(t *ir.Type, n ir.Num) *ir.Value {
	if t.Dynamic || t.Bits != n.Width() || t.IsUnsupported() {
		return c.declineWithPlaceholder(t)
	}
	return t.Number(n)
}

// BuildConstant returns the constant of type t with the lanes of computeLane. laneCount is from [Context.CountLanes].
func (c *Context) BuildConstant(t *ir.Type, laneCount int, computeLane func(int) ir.Num) *ir.Value {
	switch {
	case laneCount == 1:
		return c.SplatConstant(t, computeLane(0))
	case laneCount == 0 || laneCount != t.Lanes():
		return c.declineWithPlaceholder(t)
	}
	return t.List(c.CollectValues(laneCount, func(i int) *ir.Value { return c.SplatConstant(t.Elem, computeLane(i)) }))
}

// PoisonConstant returns poison of type t. The case declines if the dialect does not allow rewrites to yield poison.
func (c *Context) PoisonConstant(t *ir.Type) *ir.Value {
	if !c.dialect.FoldsPoison || !hasConstants(t) {
		return c.declineWithPlaceholder(t)
	}
	return t.Poison()
}

// UndefConstant returns undef of type t. The case declines if the dialect does not allow rewrites to yield poison.
func (c *Context) UndefConstant(t *ir.Type) *ir.Value {
	if !c.dialect.FoldsPoison || !hasConstants(t) {
		return c.declineWithPlaceholder(t)
	}
	return t.Undef()
}

// ZeroConstant returns the constant of type t whose bits are all 0.
func (c *Context) ZeroConstant(t *ir.Type) *ir.Value {
	if t.Bits == 0 && !c.dialect.ConstExprs || !hasConstants(t) {
		return c.declineWithPlaceholder(t)
	}
	return t.Zero()
}

func hasConstants(t *ir.Type) bool {
	return !t.Dynamic && !t.IsUnsupported() && t.Kind != ir.Void && t.Kind != ir.Label
}
