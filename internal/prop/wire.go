package prop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"
)

// UnknownText stands for an unknown value, or the unknown id of a provider, on the wire.
const UnknownText = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// unknownTexts has one for each type: string, bool, number, list, object, asset, archive.
var unknownTexts = []string{
	UnknownText,
	"1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
	"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
	"030794c1-ac77-496b-92df-f27374a8bd58", "e48ece36-62e2-4504-bad9-02848725956a",
}

// A Fetcher returns the outputs of the resource with a URN.
type Fetcher func(URN) Node

// Unmarshal reads properties as the engine sends them. References fetch their outputs
// when these are first needed.
func Unmarshal(properties *structpb.Struct, fetch Fetcher) Node {
	entries := make(map[string]Node, len(properties.GetFields()))
	for key, value := range properties.GetFields() {
		entries[key] = unmarshalValue(value, fetch)
	}
	return Node{V: entries}
}

func unmarshalValue(value *structpb.Value, fetch Fetcher) Node {
	switch v := value.GetKind().(type) {
	case *structpb.Value_BoolValue:
		return Node{V: v.BoolValue}
	case *structpb.Value_NumberValue:
		return Node{V: v.NumberValue}
	case *structpb.Value_StringValue:
		return Node{V: v.StringValue}.With(Marks{Unknown: slices.Contains(unknownTexts, v.StringValue)})
	case *structpb.Value_ListValue:
		items := make([]Node, len(v.ListValue.GetValues()))
		for i, item := range v.ListValue.GetValues() {
			items[i] = unmarshalValue(item, fetch)
		}
		return Node{V: items}
	case *structpb.Value_StructValue:
		return unmarshalObject(v.StructValue, fetch)
	}
	return Node{}
}

func unmarshalObject(object *structpb.Struct, fetch Fetcher) Node {
	fields := object.GetFields()
	switch fields[sig.Key].GetStringValue() {
	case sig.Secret:
		return unmarshalValue(fields["value"], fetch).With(Marks{Secret: true})
	case sig.OutputValue:
		marks := Marks{Output: true, Unknown: fields["value"] == nil, Secret: fields["secret"].GetBoolValue()}
		for _, urn := range fields["dependencies"].GetListValue().GetValues() {
			marks.Deps = append(marks.Deps, urn.GetStringValue())
		}
		marks.Deps = sortedSet(marks.Deps)
		return unmarshalValue(fields["value"], fetch).With(marks)
	case sig.ResourceReference:
		urn := URN(fields["urn"].GetStringValue())
		id, _ := unmarshalValue(fields["id"], fetch).V.(string)
		// YAML's host gives a component an empty id, as if it were a custom resource yet to be made.
		custom := id != "" || fields["id"] != nil && !strings.HasPrefix(urn.Type(), "eks:")
		return Node{V: &Ref{
			URN: urn, Custom: custom, ID: id, PackageVersion: fields["packageVersion"].GetStringValue(),
			Outputs: func() Node { return fetch(urn) },
		}}
	}
	return Unmarshal(object, fetch)
}

// Marshal writes an object as the engine takes it, without its absent entries.
// Dependencies travel apart from it: see [Node.AllMarks].
func Marshal(object Node) *structpb.Struct {
	entries, _ := object.V.(map[string]Node)
	fields := make(map[string]*structpb.Value, len(entries))
	for key, entry := range entries {
		if !entry.Absent() {
			entry.Secret = entry.Secret || object.Secret
			fields[key] = marshalValue(entry)
		}
	}
	return &structpb.Struct{Fields: fields}
}

func marshalValue(n Node) *structpb.Value {
	if n.Secret && !n.Absent() {
		return signed(sig.Secret, map[string]*structpb.Value{"value": marshalValue(n.Public())})
	}
	switch v := n.V.(type) {
	case bool:
		return structpb.NewBoolValue(v)
	case float64:
		return structpb.NewNumberValue(v)
	case string:
		return structpb.NewStringValue(v)
	case []Node:
		items := make([]*structpb.Value, len(v))
		for i, item := range v {
			items[i] = marshalValue(item)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case map[string]Node:
		return structpb.NewStructValue(Marshal(n))
	case *Ref:
		return marshalRef(v)
	}
	if n.Unknown {
		return structpb.NewStringValue(UnknownText)
	}
	return structpb.NewNullValue()
}

func marshalRef(ref *Ref) *structpb.Value {
	fields := map[string]*structpb.Value{"urn": structpb.NewStringValue(string(ref.URN))}
	if ref.Custom {
		fields["id"] = structpb.NewStringValue(ref.ID)
	}
	if ref.PackageVersion != "" {
		fields["packageVersion"] = structpb.NewStringValue(ref.PackageVersion)
	}
	return signed(sig.ResourceReference, fields)
}

func signed(signature string, fields map[string]*structpb.Value) *structpb.Value {
	fields[sig.Key] = structpb.NewStringValue(signature)
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// The limits on one resource's inputs, all far above what AWS accepts.
const (
	MaxDepth  = 64
	MaxItems  = 5_000
	MaxValues = 100_000
	MaxText   = 1 << 20
)

// CheckLimits refuses inputs that are too large, before any work is spent on them.
func CheckLimits(inputs *structpb.Struct) error {
	budget := MaxValues
	if len(inputs.GetFields()) > MaxItems {
		return fmt.Errorf("there are more than %d inputs; remove those that the resource does not have", MaxItems)
	}
	for _, name := range slices.Sorted(maps.Keys(inputs.GetFields())) {
		if excess := exceeds(inputs.GetFields()[name], MaxDepth, &budget); excess != "" {
			return fmt.Errorf("%.100s: %s, which is past Slipway's limit and far past what AWS accepts; make it smaller", name, excess)
		}
	}
	return nil
}

func exceeds(value *structpb.Value, depth int, budget *int) string {
	list, object := value.GetListValue().GetValues(), value.GetStructValue().GetFields()
	switch *budget--; {
	case *budget < 0:
		return fmt.Sprintf("brings the inputs to more than %d values", MaxValues)
	case depth == 0:
		return fmt.Sprintf("is nested more than %d levels deep", MaxDepth)
	case len(value.GetStringValue()) > MaxText:
		return fmt.Sprintf("holds a text of more than %d bytes", MaxText)
	case len(list)+len(object) > MaxItems:
		return fmt.Sprintf("holds a list or map of more than %d entries", MaxItems)
	}
	for _, item := range list {
		if excess := exceeds(item, depth-1, budget); excess != "" {
			return excess
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if len(key) > MaxText {
			return fmt.Sprintf("holds a key of more than %d bytes", MaxText)
		}
		if excess := exceeds(object[key], depth-1, budget); excess != "" {
			return excess
		}
	}
	return ""
}
