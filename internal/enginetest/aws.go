package enginetest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/prop"
)

// AWS is an account. Change its fields between runs.
type AWS struct {
	// Region is that of a provider that names none. The partition follows from it.
	Region    string
	AccountID string
	// KubernetesVersion is what a cluster gets if it names none.
	KubernetesVersion string
	// Release numbers the latest images and add-ons. Raise it to let a month pass.
	Release int
	// Subnets start as those of [VPC] and [DefaultVPC].
	Subnets []Subnet
	// Denied names the look-ups that the caller may not make, such as getSubnet.
	Denied []string
	// Answers replace look-ups, by name. An answer is YAML text or a map; one that is
	// nil, with no error, leaves the call to the fake.
	Answers map[string]func(args Value) (any, error)

	t  testing.TB
	mu *sync.Mutex
	// live holds the outputs of what exists, by type and id.
	live   map[[2]string]prop.Node
	images map[string]string
}

func newAWS(t testing.TB) *AWS {
	return &AWS{
		Region: "us-west-2", AccountID: "123456789012", KubernetesVersion: "1.35", Release: 1, Subnets: standardSubnets(),
		Answers: map[string]func(Value) (any, error){},
		t:       t, mu: new(sync.Mutex), live: map[[2]string]prop.Node{}, images: maps.Clone(standardImages),
	}
}

func (a *AWS) fork(t testing.TB) *AWS {
	a.mu.Lock()
	defer a.mu.Unlock()
	fork := *a
	fork.t, fork.mu, fork.Subnets = t, new(sync.Mutex), slices.Clone(a.Subnets)
	fork.Answers, fork.live, fork.images = maps.Clone(a.Answers), maps.Clone(a.live), maps.Clone(a.images)
	return &fork
}

// as returns the account as a provider with some settings sees it.
func (a *AWS) as(provider Value) *AWS {
	view := *a
	view.Region = cmp.Or(provider.At("region").Text(), a.Region)
	return &view
}

// Add makes a resource outside the stack, from the inputs that Pulumi's resource takes,
// and returns its id.
func (a *AWS) Add(token string, inputs any) string {
	r := &Resource{Type: token, Name: "outside", stored: literal(inputs)}
	r.URN = prop.URN(Value{Node: r.stored}.String())
	id, _ := a.deploy(r, nil, false)
	return id
}

// Edit changes a resource behind the stack's back. Look-ups see the change; the state does not.
func (a *AWS) Edit(token, id string, outputs any) {
	a.t.Helper()
	current, ok := a.find(token, id)
	if !ok {
		a.t.Fatalf("the account has no %s %q", token, id)
	}
	a.store(token, id, overlay(current.Node, literal(outputs)))
}

// Delete removes a resource from the account.
func (a *AWS) Delete(token, id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.live, [2]string{token, id})
}

func (a *AWS) store(token, id string, outputs prop.Node) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.live[[2]string{token, id}] = outputs.Public()
}

func (a *AWS) find(token, id string) (Value, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	outputs, ok := a.live[[2]string{token, id}]
	return Value{Node: outputs}, ok
}

func (a *AWS) ids(token string) (ids []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for key := range a.live {
		if key[0] == token {
			ids = append(ids, key[1])
		}
	}
	slices.Sort(ids)
	return ids
}

func (a *AWS) arn(service, resource string) string {
	region := a.Region
	if service == "iam" || service == "sts" {
		region = ""
	}
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", partition.Of(a.Region).ID, service, region, a.AccountID, resource)
}

func digest(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:length]
}
