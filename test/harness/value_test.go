package harness

import "testing"

func TestValue(t *testing.T) {
	v := ParseJSON(t, `{
		"list": [{"id": "a"}, {"id": "b"}], "count": "3",
		"hidden": {"`+secretSignature+`": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "{\"key\": [1.5]}"}
	}`)
	for _, c := range []struct {
		name      string
		got, want any
	}{
		{"a path takes keys and indexes", v.Get("list", 1, "id"), "b"},
		{"a missing part is null", v.Get("list", 2, "id", "more").IsNull(), true},
		{"a part of each element can be listed", v.Get("list").Strings("id"), []string{"a", "b"}},
		{"a number may be text", v.Get("count").Int(), 3},
		{"a secret is revealed", v.Get("hidden").String(), `{"key":[1.5]}`},
		{"what is in a secret is secret", v.Get("hidden", "key", 0).IsSecret(), true},
		{"what is beside a secret is not", v.Get("list").IsSecret(), false},
	} {
		t.Run(c.name, func(t *testing.T) { ParseJSON(t, encode(t, c.got)).Expect(t, c.want) })
	}
}
