package kubeconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

const (
	// MaxSize is the largest kubeconfig that is read, in bytes: some 3,000 clusters.
	MaxSize = 8 << 20
	// maxDepth bounds nesting, since indenting it takes quadratic space.
	maxDepth = 64
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)

// document is a user's kubeconfig, with what it takes to write it back alike.
type document struct {
	node yaml.Node
	// preamble is the text of a file that has only comments, which the parser drops.
	preamble     []byte
	isJSON, crlf bool
}

func (d *document) root() *yaml.Node { return d.node.Content[0] }

func parse(text []byte) (*document, error) {
	if len(text) > MaxSize {
		return nil, errTooLarge
	}
	d := &document{crlf: bytes.Contains(text, []byte("\r\n"))}
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	if len(bytes.TrimSpace(text)) == 0 {
		text = nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	switch err := decoder.Decode(&d.node); {
	case errors.Is(err, io.EOF):
		if bytes.HasPrefix(bytes.TrimSpace(text), []byte("#")) {
			d.preamble = append(bytes.TrimSpace(text), '\n')
		}
		d.node = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
	case err != nil:
		return nil, fmt.Errorf("it is not valid YAML or JSON (%w)", err)
	default:
		if !exhausted(decoder) {
			return nil, errors.New("it holds more than one YAML document")
		}
	}
	root := d.root()
	if isNull(root) {
		*root = yaml.Node{Kind: yaml.MappingNode, HeadComment: root.HeadComment, FootComment: root.FootComment}
		return d, nil
	}
	if d.isJSON = json.Valid(text); !d.isJSON {
		root.Style = 0
	}
	return d, check(root)
}

// exhausted reports whether nothing follows but the empty document of a final "---".
func exhausted(decoder *yaml.Decoder) bool {
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); err != nil || !isNull(next.Content[0]) {
			return errors.Is(err, io.EOF)
		}
	}
}

// check refuses a file that is something else, such as a manifest given by mistake.
func check(root *yaml.Node) error {
	has := func(key string) bool { return index(root, key) >= 0 }
	kind := get(root, "kind")
	if root.Kind != yaml.MappingNode || !isNull(kind) && kind.Value != "Config" || len(root.Content) > 0 &&
		!slices.ContainsFunc([]string{"apiVersion", "clusters", "contexts", "current-context", "kind", "preferences", "users"}, has) {
		return errors.New("it is not a kubeconfig")
	}
	if has("<<") || root.Anchor != "" {
		return errShared("its top level")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(root.Content, 2) {
		if key := pair[0]; seen[key.Value] {
			return fmt.Errorf("line %d: %.100q appears twice, as when two kubeconfigs are joined with cat", key.Line, key.Value)
		}
		seen[pair[0].Value] = true
	}
	if deeperThan(root, maxDepth) {
		return fmt.Errorf("it is nested deeper than the limit of %d levels", maxDepth)
	}
	return nil
}

func deeperThan(node *yaml.Node, depth int) bool {
	return depth < 0 || slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return deeperThan(child, depth-1) })
}

func (d *document) text() ([]byte, error) {
	var out bytes.Buffer
	out.Write(d.preamble)
	if err := d.encode(&out); err != nil {
		return nil, err
	}
	text := out.Bytes()
	if d.crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	// The file may hold the only copy of a key, so prove that nothing was lost.
	again, err := parse(text)
	if errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("with the new entries %w", err)
	}
	if err != nil || !sameData(d.root(), again.root()) {
		return nil, errors.New("it uses YAML that cannot be rewritten without changing its meaning")
	}
	return text, nil
}

func (d *document) encode(out *bytes.Buffer) error {
	if d.isJSON {
		return json.Indent(out, append(appendJSON(nil, d.root()), '\n'), "", "  ")
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent() // as kubectl writes lists
	return errors.Join(encoder.Encode(&d.node), encoder.Close())
}

// appendJSON writes a tree that was read from JSON, in its own order of keys.
func appendJSON(out []byte, node *yaml.Node) []byte {
	brackets, separators := "[]", ",,"
	switch {
	case node.Kind == yaml.MappingNode:
		brackets, separators = "{}", ",:"
	case node.Kind == yaml.SequenceNode:
	case node.ShortTag() == "!!str":
		return append(out, jsfmt.JSON(node.Value)...)
	default:
		return append(out, node.Value...)
	}
	out = append(out, brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out = append(out, separators[i%2])
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}

func sameData(a, b *yaml.Node) bool {
	if a.Kind != b.Kind || a.Value != b.Value {
		return false
	}
	return (a.Kind != yaml.ScalarNode || a.ShortTag() == b.ShortTag()) && slices.EqualFunc(a.Content, b.Content, sameData)
}
