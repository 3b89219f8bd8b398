// Package apilog records what the sandbox was asked, one JSON object to a line. An entry has no room
// for a request's body or headers, so no secret can reach the file.
package apilog

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"
)

// An Entry is one answered request.
type Entry struct {
	// Time is when the answer was given. Lines are in that order.
	Time time.Time `json:"time"`
	// Service is an AWS signing name, "kubernetes" or "proxy".
	Service   string   `json:"service"`
	Action    string   `json:"action"`
	Region    string   `json:"region,omitempty"`
	Resources []string `json:"resources,omitempty"`
	Status    int      `json:"status"`
	// Error is the error's code.
	Error string `json:"error,omitempty"`
}

// A Log appends entries to a file. It is safe for concurrent use.
type Log struct {
	mu   sync.Mutex
	file *os.File
}

// Create starts an empty log.
func Create(path string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("creating the API log: %w", err)
	}
	return &Log{file: file}, nil
}

// Add records an entry with the present time.
func (l *Log) Add(entry Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry.Time = time.Now().UTC()
	_ = json.NewEncoder(l.file).Encode(entry) // A full disk must not fail the call that is being logged.
}

// Close ends the log.
func (l *Log) Close() error { return l.file.Close() }
