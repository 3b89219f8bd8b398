package policy

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// request is what IAM knows of a call. keys are its condition keys; several values
// are separated by commas.
type request struct {
	principal, action, resource string
	keys                        map[string]string
}

func parse(t *testing.T, document string) []Statement {
	t.Helper()
	var parsed struct {
		Version   string
		Statement []Statement
	}
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil || parsed.Version != "2012-10-17" || len(parsed.Statement) == 0 {
		t.Fatalf("not a policy (%v): %s", err, document)
	}
	return parsed.Statement
}

// decide follows IAM's evaluation logic for one document. The result is Allow, Deny,
// or empty where the document says nothing.
func decide(t *testing.T, document string, r request) string {
	t.Helper()
	decision := ""
	for _, s := range parse(t, document) {
		if applies(t, s, r) && decision != Deny {
			decision = s.Effect
		}
	}
	return decision
}

func applies(t *testing.T, s Statement, r request) bool {
	principals := slices.Concat(s.Principal["AWS"], s.Principal["Service"], s.Principal["Federated"])
	if !like(s.Action, r.action) || s.Resource != nil && !like(s.Resource, r.resource) || principals != nil && !like(principals, r.principal) {
		return false
	}
	for operator, keys := range s.Condition {
		for key, allowed := range keys {
			if value, present := r.keys[key]; !holds(t, operator, allowed, value, present) {
				return false
			}
		}
	}
	return true
}

func holds(t *testing.T, operator string, allowed []string, value string, present bool) bool {
	switch operator {
	case "StringEquals", "Bool":
		return present && slices.Contains(allowed, value)
	case "StringEqualsIfExists":
		return !present || slices.Contains(allowed, value)
	case "StringNotEquals":
		return !present || !slices.Contains(allowed, value)
	case "StringLike", "ArnLike":
		return present && like(allowed, value)
	case "Null":
		return present == (allowed[0] == "false")
	case "ForAllValues:StringEquals":
		return !present || !slices.ContainsFunc(strings.Split(value, ","), func(one string) bool { return !slices.Contains(allowed, one) })
	}
	t.Fatalf("unknown operator %s", operator)
	return false
}

func like(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$").MatchString(text)
	})
}
