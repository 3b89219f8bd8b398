package names

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// oldest is the first pulumi-aws that programs may have. Its names come from the typings
// for Node.js, which are a small download.
const oldest = "@pulumi/aws@7.25.0"

// typings holds the text of each declaration file, by its path without the extension.
type typings map[string]string

func oldestSDK(t *testing.T) typings {
	dir := t.TempDir()
	pack := exec.CommandContext(t.Context(), "npm", "pack", "--prefer-offline", "--silent", oldest)
	pack.Dir, pack.Stderr = dir, os.Stderr
	name, err := pack.Output()
	if err != nil {
		t.Fatalf("%s: %v", pack, err)
	}
	archive, err := os.Open(filepath.Join(dir, strings.TrimSpace(string(name))))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		t.Fatal(err)
	}
	files := typings{}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		} else if err != nil {
			t.Fatal(err)
		}
		if name, ok := strings.CutSuffix(strings.TrimPrefix(entry.Name, "package/"), ".d.ts"); ok {
			text, err := io.ReadAll(entries)
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(text)
		}
	}
}

var (
	argsInterface = regexp.MustCompile(`(?s)\nexport interface \w+Args \{.*?\n\}`)
	inputType     = regexp.MustCompile(`inputs\.(\w+)\.(\w+)`)
)

// lacks returns the first name in a path of inputs that the SDK does not have, or the
// token if it lacks that.
func (files typings) lacks(token string, path []string) string {
	_, name := locate(token)
	if files[name] == "" {
		return token
	}
	body := argsInterface.FindString(files[name])
	for _, step := range path {
		property := regexp.MustCompile(`(?m)^ +` + step + `\??: .*`).FindString(body)
		if property == "" {
			return step
		}
		if nested := inputType.FindStringSubmatch(property); nested != nil {
			_, body, _ = strings.Cut(files["types/input"], "\nexport declare namespace "+nested[1]+" {")
			_, body, _ = strings.Cut(body, "\n    interface "+nested[2]+" {")
			body, _, _ = strings.Cut(body, "\n    }")
		}
	}
	return ""
}
