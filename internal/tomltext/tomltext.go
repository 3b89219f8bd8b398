// Package tomltext writes TOML in the layout that running stacks hold in
// Bottlerocket user data: that of @iarna/toml, with keys in collation order.
//
// The layout is odd, but one changed byte of user data replaces nodes. It is left
// only where it would not be TOML, which no node can have booted from.
package tomltext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// Marshal returns a document whose values have the types that [jsfmt.Canonical]
// takes. TOML has no null: such an entry is left out, and such an element of an
// array is an error.
func Marshal(document map[string]any) (string, error) {
	var w writer
	w.table("", "", collated(collate.New(language.Und), jsfmt.ObjectOf(document)))
	if w.err != nil {
		return "", w.err
	}
	return w.String(), nil
}

// collated sorts a table and its sub-tables as localeCompare does. Tables inside
// arrays keep their order.
func collated(collator *collate.Collator, table jsfmt.Object) jsfmt.Object {
	var sorted jsfmt.Object
	for _, key := range slices.SortedStableFunc(slices.Values(table.Keys()), collator.CompareString) {
		value, _ := table.Get(key)
		value = jsfmt.Canonical(value)
		if sub, ok := value.(jsfmt.Object); ok {
			value = collated(collator, sub)
		}
		sorted.Set(key, value)
	}
	return sorted
}

type writer struct {
	strings.Builder
	err error // the first one
}

type entry struct {
	key   string // as written
	value any
}

// table writes the entries of a table whose header, if it needs one, is written.
// path is its dotted name with a final dot, or empty for the root.
func (w *writer) table(path, indent string, table jsfmt.Object) {
	simple, sections := partition(table)
	start := w.Len()
	for _, e := range simple {
		if e.value == nil {
			continue
		}
		text, err := entryValue(e.value)
		if err != nil {
			w.err = cmp.Or(w.err, fmt.Errorf("%s%s: %w", path, e.key, err))
		}
		w.WriteString(indent + e.key + " = " + text + "\n")
	}

	indent += "  "
	if path == "" || len(simple) == 0 {
		indent = ""
	}
	for i, e := range sections {
		if i > 0 || w.Len() > start {
			w.WriteByte('\n')
		}
		w.section(path+e.key, indent, e.value)
	}
}

// section writes a sub-table or an array of tables.
func (w *writer) section(name, indent string, value any) {
	switch value := value.(type) {
	case jsfmt.Object:
		if simple, _ := partition(value); len(simple) > 0 {
			w.WriteString(indent + "[" + name + "]\n")
		}
		w.table(name+".", indent, value)
	case []any:
		for i, element := range value {
			if i > 0 {
				w.WriteByte('\n')
			}
			w.WriteString(indent + "[[" + name + "]]\n")
			table, _ := jsfmt.Canonical(element).(jsfmt.Object)
			w.table(name+".", indent, table)
		}
	}
}

// partition separates the entries written as key = value from those with headers.
func partition(table jsfmt.Object) (simple, sections []entry) {
	for name, value := range table.All() {
		e := entry{key(name), jsfmt.Canonical(value)}
		if isSection(e.value) {
			sections = append(sections, e)
		} else {
			simple = append(simple, e)
		}
	}
	return simple, sections
}

func isSection(value any) bool {
	switch value := value.(type) {
	case jsfmt.Object:
		return value.Len() > 0
	case []any:
		return len(value) > 0 && !slices.ContainsFunc(value, func(element any) bool {
			_, isTable := jsfmt.Canonical(element).(jsfmt.Object)
			return !isTable
		})
	}
	return false
}
