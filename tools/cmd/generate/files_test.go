package main

import (
	"os"
	"slices"
	"testing"
)

func TestAnUpdateLeavesNothingStale(t *testing.T) {
	root := t.TempDir()
	if err := update(root, files{"same": []byte("1"), "changed": []byte("1"), "docs/reference/Gone.md": []byte("1")}); err != nil {
		t.Fatal(err)
	}
	want, err := handwritten(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	want["same"], want["changed"], want["new/file"] = []byte("1"), []byte("2"), []byte("1")

	if got := stale(root, want); !slices.Equal(got, []string{"changed", "docs/reference/Gone.md", "new/file"}) || verify(root, want) == nil {
		t.Errorf("the stale files are %q, and the check gives %v", got, verify(root, want))
	}
	if err := update(root, want); err != nil {
		t.Fatal(err)
	}
	if err := verify(root, want); err != nil {
		t.Error(err)
	}
}
