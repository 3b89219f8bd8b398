package prop

import "maps"

// Overlay lays free-form data over an object, at every depth, as Helm does with values:
// objects are merged, anything else replaces what is below it, and null removes it.
func Overlay(base Object, over Value[map[string]any]) Value[map[string]any] {
	return Lazy[map[string]any](func() Node {
		if n := over.Node(); !n.Absent() {
			return overlay(Encode(base), n)
		}
		return Encode(base)
	})
}

func overlay(base, over Node) Node {
	if over.Unknown {
		return over.With(base.AllMarks())
	}
	below, isObject := base.V.(map[string]Node)
	above, staysObject := over.V.(map[string]Node)
	if !isObject || !staysObject {
		if base.Unknown && staysObject {
			return base.With(over.AllMarks())
		}
		return over
	}
	merged := maps.Clone(below)
	for key, entry := range above {
		merged[key] = overlay(below[key], entry)
	}
	return Node{V: merged}.With(base.Join(over.Marks))
}
