package kubeconfig

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// Names are those of a cluster's three entries in a kubeconfig file.
type Names struct {
	Cluster, User, Context string
}

// entry is what we own of one element of clusters, users or contexts.
type entry struct {
	list, kind, name string
	fields           *jsfmt.Object
	// conflicts are fields that kubectl would prefer to ours, or refuse beside them.
	conflicts []string
}

func entries(s Spec, names Names) []entry {
	return []entry{
		{
			"clusters", "cluster", names.Cluster, s.cluster(),
			[]string{"certificate-authority", "insecure-skip-tls-verify"},
		},
		{
			"contexts", "context", names.Context, object().Set("cluster", names.Cluster).Set("user", names.User),
			nil,
		},
		{
			"users", "user", names.User, object().Set("exec", s.exec()),
			[]string{
				"auth-provider", "client-certificate", "client-certificate-data", "client-key", "client-key-data",
				"password", "token", "tokenFile", "username",
			},
		},
	}
}

// Merge returns the kubeconfig text with a cluster's entries added or brought up to
// date, and its context made current. Other entries, unknown fields and comments
// stay, and so do the format (YAML or JSON) and the line ends. Empty text is an
// empty kubeconfig.
func Merge(text []byte, s Spec, names Names) ([]byte, error) {
	doc, err := parse(text)
	if err != nil {
		return nil, err
	}
	root := doc.root()
	for _, field := range [][2]string{{"apiVersion", "v1"}, {"kind", "Config"}} {
		if isNull(get(root, field[0])) {
			set(root, field[0], nodeOf(field[1]))
		}
	}
	for _, e := range entries(s, names) {
		if err := e.mergeInto(root); err != nil {
			return nil, err
		}
	}
	if old := get(root, "current-context"); old != nil && old.Anchor != "" {
		return nil, errShared("current-context")
	}
	set(root, "current-context", nodeOf(names.Context))
	return doc.text()
}

func (e entry) mergeInto(root *yaml.Node) error {
	list, err := child(root, e.list, yaml.SequenceNode)
	if err != nil {
		return err
	}
	element := e.findIn(list)
	if element == nil {
		element = nodeOf(map[string]any{"name": e.name})
		list.Content = append(list.Content, element)
	}
	if shared(element) {
		return errShared(fmt.Sprintf("the %s %q", e.kind, e.name))
	}
	body, err := child(element, e.kind, yaml.MappingNode)
	if err != nil {
		return err
	}
	for _, key := range e.conflicts {
		if i := index(body, key); i >= 0 {
			body.Content = slices.Delete(body.Content, i, i+2)
		}
	}
	for key, value := range e.fields.All() {
		set(body, key, nodeOf(plain(value)))
	}
	return nil
}

func (e entry) findIn(list *yaml.Node) *yaml.Node {
	if list == nil {
		return nil
	}
	for _, element := range list.Content {
		if name := get(unalias(element), "name"); name != nil && unalias(name).Value == e.name {
			return element
		}
	}
	return nil
}

// child returns the list or map under key, which it makes if there is none.
func child(parent *yaml.Node, key string, kind yaml.Kind) (*yaml.Node, error) {
	node := get(parent, key)
	switch {
	case node != nil && (node.Anchor != "" || node.Alias != nil):
		return nil, errShared(key)
	case isNull(node), node.Kind == kind && len(node.Content) == 0: // "[]" would put all that follows on one line
		node = &yaml.Node{Kind: kind}
		set(parent, key, node)
	case node.Kind != kind && kind == yaml.SequenceNode:
		return nil, fmt.Errorf("line %d: %s is not a list", node.Line, key)
	case node.Kind != kind:
		return nil, fmt.Errorf("line %d: %s is not a map", node.Line, key)
	}
	return node, nil
}

// shared reports whether a change under node could show elsewhere, or be undone
// from elsewhere.
func shared(node *yaml.Node) bool {
	return node.Anchor != "" || node.Alias != nil || slices.ContainsFunc(node.Content, shared)
}

func errShared(what string) error {
	return errors.New(what + " uses a YAML anchor or alias, so a change to it could alter other entries")
}

// index returns where key stands in the content of a map, or -1.
func index(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func get(mapping *yaml.Node, key string) *yaml.Node {
	if i := index(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

func set(mapping *yaml.Node, key string, value *yaml.Node) {
	i := index(mapping, key)
	if i < 0 {
		mapping.Content = append(mapping.Content, nodeOf(key), value)
		return
	}
	old := mapping.Content[i+1]
	if value.Kind == yaml.ScalarNode {
		value.LineComment = old.LineComment
	} else if old.LineComment != "" { // A block has no line of its own; its key does.
		mapping.Content[i].LineComment = old.LineComment
	}
	value.HeadComment, value.FootComment = old.HeadComment, old.FootComment
	mapping.Content[i+1] = value
}

func isNull(node *yaml.Node) bool {
	return node == nil || node.ShortTag() == "!!null"
}

func unalias(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// nodeOf returns a value of [plain]'s kinds as YAML.
func nodeOf(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for key, element := range jsfmt.ObjectOf(value).All() {
			set(node, key, nodeOf(element))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, element := range value {
			node.Content = append(node.Content, nodeOf(element))
		}
		return node
	}
	text := value.(string)
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// kubectl reads YAML 1.1, in which "on" and "no" are booleans. The library knows
	// which words those are, but applies that only to Go strings.
	if written, err := yaml.Marshal(text); err != nil || string(written) != text+"\n" || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
