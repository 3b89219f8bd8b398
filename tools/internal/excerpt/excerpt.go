// Package excerpt keeps the programs in Markdown pages the same as the examples that
// tests run. A fenced block is an excerpt if the line before it is one of:
//
//	<!-- from: examples/NAME/FILE -->
//	<!-- from: examples/NAME/Pulumi.yaml#resources.cluster -->
package excerpt

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	marker = regexp.MustCompile(`^\s*<!--\s*from:\s*(\S+)\s*-->\s*$`)
	fence  = regexp.MustCompile("^(\\s*)(```+)")
)

// Refresh returns the named page with each excerpt filled in from files. An excerpt that
// cannot be is left as it was, and the error lists those.
func Refresh(files fs.FS, name string) (string, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	var out []string
	var problems []error
	lines := strings.Split(string(content), "\n")
	for i := 0; i < len(lines); i++ {
		// A block is passed over whole, so that a marker shown inside one is only text.
		if end, ok := blockAt(lines, i); ok {
			out, i = append(out, lines[i:end+1]...), end
			continue
		}
		out = append(out, lines[i])
		match := marker.FindStringSubmatch(lines[i])
		if match == nil {
			continue
		}
		body, err := read(files, match[1])
		end, ok := blockAt(lines, i+1)
		if !ok {
			err = errors.New("a fenced block must begin on the next line")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", name, i+1, err))
			continue
		}
		out, i = slices.Concat(out, lines[i+1:i+2], indent(body, indentOf(lines[i+1])), lines[end:end+1]), end
	}
	return strings.Join(out, "\n"), errors.Join(problems...)
}

// blockAt returns the last line of the fenced block that begins at a line, if one does.
func blockAt(lines []string, start int) (end int, ok bool) {
	if start == len(lines) {
		return 0, false
	}
	opening := fence.FindStringSubmatch(lines[start])
	if opening == nil {
		return 0, false
	}
	length := slices.IndexFunc(lines[start+1:], func(line string) bool { return strings.TrimSpace(line) == opening[2] })
	return start + 1 + length, length >= 0
}

func read(files fs.FS, source string) ([]string, error) {
	name, path, partial := strings.Cut(source, "#")
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimRight(string(content), "\n"), "\n")
	if !partial {
		return lines, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, top := range document.Content {
		if key := find(top, path); key != nil {
			return under(lines[key.Line-1:]), nil
		}
	}
	return nil, fmt.Errorf("%s has no key %s", name, path)
}

// find returns the key at a dotted path. Keys may have dots of their own.
func find(node *yaml.Node, path string) *yaml.Node {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == path {
			return pair[0]
		}
		if rest, ok := strings.CutPrefix(path, pair[0].Value+"."); ok {
			if key := find(pair[1], rest); key != nil {
				return key
			}
		}
	}
	return nil
}

// under returns the first line and what belongs to it, moved to the margin. It works on
// text, since an excerpt should keep its author's comments and layout.
func under(lines []string) []string {
	margin := indentOf(lines[0])
	var out []string
	for i, line := range lines {
		rest, aligned := strings.CutPrefix(line, margin)
		if i > 0 && line != "" && (!aligned || !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "- ")) {
			break
		}
		out = append(out, rest)
	}
	for out[len(out)-1] == "" {
		out = out[:len(out)-1]
	}
	return out
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func indent(lines []string, margin string) []string {
	out := slices.Clone(lines)
	for i, line := range out {
		if line != "" {
			out[i] = margin + line
		}
	}
	return out
}
