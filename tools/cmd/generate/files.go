package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// files holds contents by their paths in the checkout. Nil means that there is no such file.
type files map[string][]byte

func stale(root string, want files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(name string) bool {
		got, err := os.ReadFile(filepath.Join(root, name))
		return (err == nil) == (want[name] != nil) && bytes.Equal(got, want[name])
	})
}

func verify(root string, want files) error {
	var problems []error
	for _, name := range stale(root, want) {
		problems = append(problems, fmt.Errorf("%s is stale; run `make generate`", name))
	}
	return errors.Join(problems...)
}

func update(root string, want files) error {
	for _, name := range stale(root, want) {
		if err := write(filepath.Join(root, name), want[name]); err != nil {
			return err
		}
		fmt.Println(name)
	}
	return nil
}

func write(name string, content []byte) error {
	if content == nil {
		return os.Remove(name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o644)
}
