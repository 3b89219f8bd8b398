package prop

import (
	"cmp"
	"strconv"
	"sync"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// A cell holds a node, or computes it once, when it is first needed. Nil holds nothing.
//
// Whatever a [Value] does without regard to its type is done here. Go compiles a generic
// method, and all that is inlined into it, again for each of some two hundred types.
type cell struct {
	node Node
	lazy bool
	once sync.Once
	// compute is dropped when it has run, and with it all that it refers to.
	compute func() Node
}

func lazyCell(compute func() Node) *cell { return &cell{lazy: true, compute: compute} }

//go:noinline
func cellOf(n Node) *cell {
	if n.Absent() && n.Deps == nil && !n.Secret {
		return nil
	}
	return &cell{node: n}
}

func build(v any) *cell {
	switch v.(type) {
	case nil, string, bool, int:
		return cellOf(Encode(v))
	}
	return lazyCell(func() Node { return Encode(v) })
}

func (c *cell) get() Node {
	if c == nil {
		return Node{}
	}
	if c.lazy {
		c.once.Do(c.run)
	}
	return c.node
}

func (c *cell) run() {
	defer func() {
		c.compute = nil
		if cause := recover(); cause != nil {
			c.node = Failed(Bug(cause))
		}
	}()
	c.node = c.compute()
}

// derive returns a cell for a function of this one, at once if no waiting is involved.
func (c *cell) derive(f func(Node) Node) *cell {
	if c == nil || !c.lazy {
		return cellOf(f(c.get()))
	}
	return lazyCell(func() Node { return f(c.get()) })
}

// field is derive for an entry of an object, which is by far its commonest use.
func (c *cell) field(name string) *cell {
	if c == nil || !c.lazy {
		return cellOf(c.get().Field(name))
	}
	return lazyCell(func() Node { return c.get().Field(name) })
}

func (c *cell) given() bool { return !c.get().Absent() }

func (c *cell) isSet() bool { return !ifSet(c.get()).Absent() }

//go:noinline
func (c *cell) isComputed() bool {
	n := c.get()
	return n.Output || n.Secret || len(n.Deps) > 0
}

func (c *cell) orElse(path string, other *cell, otherPath string) (*cell, string) {
	switch {
	case c == nil:
		return other, cmp.Or(otherPath, path)
	case !c.lazy && c.given():
		return c, path
	}
	return lazyCell(func() Node {
		n := c.get()
		if n.Absent() {
			return other.get().With(n.Marks)
		}
		return n
	}), cmp.Or(path, otherPath)
}

//go:noinline
func (c *cell) after(others []Any) *cell {
	return lazyCell(func() Node {
		n := c.get()
		for _, other := range others {
			marks := Await(other)
			n = n.With(Marks{Deps: marks.Deps, Err: marks.Err, Unknown: marks.Err != nil})
		}
		return n
	})
}

//go:noinline
func (c *cell) rescue(handle func(error) *cell) *cell {
	return lazyCell(func() Node {
		n := c.get()
		if err := n.AllMarks().Err; err != nil {
			return handle(err).get()
		}
		return n
	})
}

func (c *cell) show() string {
	const longest = 200
	n := c.get()
	switch marks := n.AllMarks(); {
	case marks.Secret:
		return Redacted
	case n.Unknown:
		return "[unknown]"
	case n.Absent():
		return "nothing"
	}
	switch content := n.V.(type) {
	case *Ref:
		return strconv.Quote(content.URN.Name())
	case float64:
		return jsfmt.Number(content)
	}
	text := []rune(jsfmt.JSON(n.Plain()))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

func ifSet(n Node) Node {
	if n.V == false || n.V == 0.0 || n.V == "" {
		n.V = nil
	}
	return n
}

func asSecret(n Node) Node { return n.With(Marks{Secret: true}) }

func withoutDependencies(n Node) Node {
	n.Deps = nil
	return n.mapChildren(withoutDependencies)
}
