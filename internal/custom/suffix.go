package custom

import (
	"crypto/rand"
	"encoding/hex"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

const randomSuffixToken = "eks:index:RandomSuffix"

// Suffixed returns a text with a random suffix that stays until the text changes.
func Suffixed(s *scope.Scope, name, text string) prop.Value[string] {
	return s.Register(randomSuffixToken, name, prop.Object{"input": text},
		scope.FormerTypes("pulumi-nodejs:dynamic:Resource")).Text("output")
}

// RandomHex returns eight random hexadecimal digits.
func RandomHex() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return hex.EncodeToString(random[:])
}

type randomSuffix struct{}

// Check keeps __provider, which states hold from when this was a dynamic resource.
func (randomSuffix) Check(olds, news prop.Node) prop.Node {
	return prop.Encode(prop.Object{"input": news.Field("input"), "__provider": olds.Field("__provider")})
}

func (randomSuffix) Changed(olds, news prop.Node) []string { return changed(olds, news, "input") }

func (randomSuffix) Outputs(inputs prop.Node, preview bool) prop.Node {
	input := prop.FromNode[string](inputs.Field("input"))
	output := prop.Map(input, func(text string) string { return text + "-" + RandomHex() })
	return prop.Encode(prop.Object{"input": input, "output": output.Node().With(prop.Marks{Unknown: preview})})
}
