// Package recording holds what a plugin asked of the engine in one run, so that the
// floor can ask the same. Messages stay in wire format until they are sent.
package recording

import (
	"encoding/gob"
	"errors"
	"os"
	"strings"
)

// Variable names the recording that the floor plays.
const Variable = "SLIPWAY_BENCH_RECORDING"

// The methods of the resource monitor that a recording has.
const (
	Register = "/pulumirpc.ResourceMonitor/RegisterResource"
	Read     = "/pulumirpc.ResourceMonitor/ReadResource"
	Outputs  = "/pulumirpc.ResourceMonitor/RegisterResourceOutputs"
)

// A Recording has each component by its [Key].
type Recording map[string]*Component

// Key tells apart the components of a program.
func Key(token, name string) string { return token + "::" + name }

// ProviderURN returns a reference to a provider without its id.
func ProviderURN(reference string) string {
	return reference[:max(0, strings.LastIndex(reference, "::"))]
}

// A Component is one Construct: the calls that it made, and its response.
type Component struct {
	Calls    []Call
	Response []byte
}

// A Call is one request to the resource monitor.
type Call struct {
	Method  string
	Request []byte
	// After has the indexes of the calls that must end first, all lower than this one's.
	After []int
}

// Save writes the recording to a file.
func (r Recording) Save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(r), file.Close())
}

// Load reads what [Recording.Save] wrote.
func Load(path string) (Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r Recording
	err = gob.NewDecoder(file).Decode(&r)
	return r, err
}
