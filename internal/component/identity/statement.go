package identity

import (
	"cmp"
	"strings"

	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
)

// PolicyStatement is one rule of an IAM policy.
type PolicyStatement struct {
	// Sid names the statement, in letters and digits.
	Sid prop.Value[string] `pulumi:"sid"`
	// Effect is `Allow`, the default, or `Deny`.
	Effect prop.Value[string] `pulumi:"effect" oneof:"Allow Deny"`
	// Actions are what the statement is about, such as `s3:GetObject`.
	Actions prop.Value[[]string] `pulumi:"actions,trim"`
	// NotActions makes the statement about every other action.
	NotActions prop.Value[[]string] `pulumi:"notActions,trim"`
	// Resources are ARNs, or `*` for all.
	Resources prop.Value[[]string] `pulumi:"resources,trim"`
	// NotResources makes the statement about every other resource.
	NotResources prop.Value[[]string] `pulumi:"notResources,trim"`
	// Conditions must all hold for the statement to apply.
	Conditions prop.Value[[]PolicyCondition] `pulumi:"conditions"`
}

// PolicyCondition tests one key of a request.
type PolicyCondition struct {
	// Test is the operator, such as `StringEquals`.
	Test prop.Value[string] `pulumi:"test,required,trim"`
	// Variable is the key, such as `aws:ResourceTag/team`.
	Variable prop.Value[string] `pulumi:"variable,required,trim"`
	// Values are what the key is compared with.
	Values prop.Value[[]string] `pulumi:"values,required"`
}

// checkStatements records what IAM would refuse only after the role has been made.
func checkStatements(problems *prop.Problems, statements prop.Value[[]PolicyStatement]) {
	const lettersAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	seen := map[string]bool{}
	for _, item := range prop.Items(statements) {
		statement := item.Fields()
		statement.check(problems)
		if sid := statement.Sid.Peek(); strings.Trim(sid, lettersAndDigits) != "" || sid != "" && seen[sid] {
			problems.Add(statement.Sid, "%s is not a name that IAM takes; use only letters and digits, and each name once", statement.Sid)
		}
		seen[statement.Sid.Peek()] = true
	}
}

func (st PolicyStatement) check(problems *prop.Problems) {
	if effect, known := st.Effect.Known(); known && effect != policy.Allow && effect != policy.Deny {
		problems.Add(st.Effect, "%s is not known; use Allow or Deny", st.Effect)
	}
	for _, pair := range [][2]prop.Value[[]string]{{st.Actions, st.NotActions}, {st.Resources, st.NotResources}} {
		listed, excepted := prop.NonEmpty(pair[0]), prop.NonEmpty(pair[1])
		problems.Conflict(listed, excepted)
		if !listed.Given() && !excepted.Given() {
			problems.Add(listed, `is required; list at least one, or "*" for all`)
		}
	}
	for _, action := range append(prop.Items(st.Actions), prop.Items(st.NotActions)...) {
		if text, known := action.Known(); known && text != "*" && strings.Count(text, ":") != 1 {
			problems.Add(action, "%s is not an action; write it with its service, as in s3:GetObject", action)
		}
	}
	for _, resource := range append(prop.Items(st.Resources), prop.Items(st.NotResources)...) {
		if text, known := resource.Known(); known && text != "*" && !strings.HasPrefix(text, "arn:") {
			problems.Add(resource, `%s is not an ARN; give one such as arn:aws:s3:::reports/*, or "*" for all`, resource)
		}
	}
	// A document has room for only one list of values under an operator and a key.
	seen := map[[2]string]bool{}
	for _, item := range prop.Items(st.Conditions) {
		condition := item.Fields()
		key := [2]string{condition.Test.Peek(), condition.Variable.Peek()}
		if seen[key] && key[0] != "" && key[1] != "" {
			problems.Add(item, "repeats the test and the variable of an earlier condition; join their values")
		}
		seen[key] = true
	}
}

func (st PolicyStatement) read(r *prop.Reader) policy.Statement {
	statement := policy.Statement{
		Sid: st.Sid.Get(r), Effect: cmp.Or(st.Effect.Get(r), policy.Allow),
		Action: st.Actions.Get(r), NotAction: st.NotActions.Get(r),
		Resource: st.Resources.Get(r), NotResource: st.NotResources.Get(r),
		Condition: policy.Condition{},
	}
	for _, condition := range st.Conditions.Get(r) {
		test := condition.Test.Get(r)
		if statement.Condition[test] == nil {
			statement.Condition[test] = map[string][]string{}
		}
		statement.Condition[test][condition.Variable.Get(r)] = condition.Values.Get(r)
	}
	return statement
}

// document returns the statements as the text of a policy.
func document(statements prop.Value[[]PolicyStatement]) prop.Value[string] {
	return prop.Derive(func(r *prop.Reader) string {
		var document policy.Document
		for _, statement := range statements.Get(r) {
			document.Statements = append(document.Statements, statement.read(r))
		}
		return document.JSON()
	}).At(statements.Path())
}
