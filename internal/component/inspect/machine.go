package inspect

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
)

// InstanceType returns a type with the architecture that its name implies.
func InstanceType(name prop.Value[string]) preflight.InstanceType {
	t := preflight.InstanceType{Name: Input(name)}
	if t.Name.Known() {
		t.Arch, _ = ami.InstanceArch(t.Name.Value) // What is no type has no architecture.
	}
	return t
}

// ConfirmHardware asks EC2 about a group's instance types, if their names alone would have
// the group refused or if it needs EFA. A family may be newer than the naming rules.
func (i *Inspection) ConfirmHardware(g *preflight.NodeGroup) {
	types := []*preflight.InstanceType{&g.Template.InstanceType}
	for n := range g.InstanceTypes.Items {
		types = append(types, &g.InstanceTypes.Items[n])
	}
	architectures := []ami.Arch{g.Image.Arch}
	for _, t := range types {
		architectures = append(architectures, t.Arch)
	}
	if !g.EFA.Value && !g.Template.EFA && (!slices.Contains(architectures, ami.X86) || !slices.Contains(architectures, ami.ARM)) {
		return
	}
	answers := make([]func() fact[aws.Hardware], len(types))
	for n, t := range types {
		answers[n] = askOf(i, askHardware, prop.Of(t.Name.Value).If(t.Arch != ""), aws.LookUpHardware)
	}
	for n, t := range types {
		hardware := answers[n]()
		t.Arch, t.LacksEFA = architectureOf(hardware.value.Architectures...), hardware.known && !hardware.value.SupportsEFA
	}
}

// architectureOf reads EC2's names, such as arm64 and x86_64_mac.
func architectureOf(names ...string) ami.Arch {
	for _, name := range names {
		for _, arch := range []ami.Arch{ami.X86, ami.ARM} {
			if strings.HasPrefix(name, string(arch)) {
				return arch
			}
		}
	}
	return ""
}

// Image returns what EC2 says of an image that the program names.
func (i *Inspection) Image(id prop.Value[string]) preflight.Image {
	described := askOf(i, askImage, id, aws.LookUpImage)().value
	os, _ := ami.OSOfImage(described.Name, described.Description)
	return preflight.Image{Origin: Origin(id), OS: os, Arch: architectureOf(described.Architecture)}
}

// Template returns a launch template of the program's own. One that the program makes is
// read as the update leaves it, and any other is looked up.
func (i *Inspection) Template(choice prop.Value[aws.LaunchTemplateChoice]) preflight.Template {
	template := preflight.Template{Origin: Origin(choice)}
	if !template.Known() {
		return template
	}
	named := choice.Fields()
	id, name := named.ID.IfSet(), named.Name.IfSet().If(!named.ID.IsSet())
	content := i.source(id.Else(name), aws.LaunchTemplateToken)
	planned := content.V != nil
	if !planned && id.Else(name).Peek() != "" {
		content = ask(i, askTemplates, [2]string{id.Peek(), name.Peek()}, func() prop.Value[prop.Value[any]] {
			return prop.Cast[prop.Value[any]](aws.LookUpLaunchTemplate(i.s, id, name))
		})().value.Node()
	}
	if content.V == nil || !isLatest(named.Version, content, planned) {
		return template
	}
	// What is planned is not about to be mended.
	template.Managed = !planned && Origin(id.Else(name)).Managed
	return describe(template, prop.FromNode[any](content))
}

// isLatest reports whether a version of a template is the one whose content is at hand.
func isLatest(version prop.Value[string], content prop.Node, planned bool) bool {
	number := func(field string) string {
		if n, ok := content.Field(field).V.(float64); ok {
			return strconv.Itoa(int(n))
		}
		return ""
	}
	switch given := version.Peek(); {
	case version.IsUnknown():
		return planned && number("latestVersion") == ""
	case given == "$Default":
		return number("defaultVersion") != "" && number("defaultVersion") == number("latestVersion")
	default:
		return given == "$Latest" || given != "" && given == number("latestVersion")
	}
}

func describe(t preflight.Template, content prop.Value[any]) preflight.Template {
	text := func(path string) prop.Value[string] { return prop.At[string](content, path).IfSet().At(t.Path) }
	// The look-up has a list of one, under a plural name, where the resource has a block.
	inBlock := func(block, plural, field string) prop.Node {
		return text(block + "." + field).Else(text(plural + ".0." + field)).Node()
	}
	t.Described, t.HasImage = !text("imageId").IsUnknown(), text("imageId").Node().V != nil
	t.InstanceType = InstanceType(text("instanceType"))
	t.UserData = Input(prop.Map(text("userData"), func(encoded string) string {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // The AWS provider refuses what is not base64.
		return string(decoded)
	}))
	forbid := func(setting string, isSet bool) {
		if isSet && !slices.Contains(t.Forbidden, setting) {
			t.Forbidden = append(t.Forbidden, setting)
		}
	}
	for _, card := range prop.Items(prop.At[[]any](content, "networkInterfaces")) {
		n := card.Node()
		forbid("a subnet", prop.FromNode[string](n.Field("subnetId")).Peek() != "")
		public := n.Field("associatePublicIpAddress").V
		t.AssignsPublicIP = t.AssignsPublicIP || public == true || public == "true"
		t.EFA = t.EFA || n.Field("interfaceType").V == "efa"
	}
	profile := func(field string) bool { return inBlock("iamInstanceProfile", "iamInstanceProfiles", field).V != nil }
	forbid("an instance profile", profile("name") || profile("arn"))
	forbid("a Spot request", inBlock("instanceMarketOptions", "instanceMarketOptions", "marketType").V == "spot")
	forbid("hibernation", inBlock("hibernationOptions", "hibernationOptions", "configured").V == true)
	forbid("shutdown behaviour", text("instanceInitiatedShutdownBehavior").Node().V != nil)
	return t
}
