package ami

import (
	"strings"
	"testing"
)

func parse(t *testing.T, name string) Type {
	t.Helper()
	found, ok := Parse(name)
	if !ok {
		t.Fatalf("%q is not known", name)
	}
	return found
}

func TestParseTakesEverySpelling(t *testing.T) {
	spellings := map[string]string{
		"amazon-linux-2": "AL2_x86_64", "amazon-linux-2-gpu": "AL2_x86_64_GPU", "amazon-linux-2-arm": "AL2_ARM_64",
		"amazon-linux-2023/arm64/standard": "AL2023_ARM_64_STANDARD", "amazon-linux-2023/x86_64/nvidia": "AL2023_x86_64_NVIDIA",
	}
	for _, known := range Types() {
		spellings[known.Name], spellings[" "+strings.ToLower(known.Name)+"\n"] = known.Name, known.Name
	}
	for spelling, want := range spellings {
		if got := parse(t, spelling).Name; got != want {
			t.Errorf("%q: got %s, want %s", spelling, got, want)
		}
	}
	for _, name := range []string{"", "-nvidia", "2022-English-Core", Custom} {
		if got, ok := Parse(name); ok {
			t.Errorf("%q: got %s", name, got.Name)
		}
	}
}

func TestSelectPicksTheUsualImage(t *testing.T) {
	const linux, rocket = "eks/optimized-ami/1.32/amazon-linux-", "bottlerocket/aws-k8s-1.32"
	for _, c := range []struct {
		os          OS
		arch        Arch
		accelerator Accelerator
		want        string
	}{
		{AL2, X86, None, linux + "2/recommended"},
		{AL2, ARM, None, linux + "2-arm64/recommended"},
		{AL2, X86, NVIDIA, linux + "2-gpu/recommended"},
		{AL2, X86, Neuron, linux + "2-gpu/recommended"},
		{AL2, ARM, NVIDIA, ""},
		{AL2023, X86, None, linux + "2023/x86_64/standard/recommended"},
		{AL2023, ARM, None, linux + "2023/arm64/standard/recommended"},
		{AL2023, X86, NVIDIA, linux + "2023/x86_64/nvidia/recommended"},
		{AL2023, ARM, NVIDIA, linux + "2023/arm64/nvidia/recommended"},
		{AL2023, X86, Neuron, linux + "2023/x86_64/neuron/recommended"},
		{Bottlerocket, X86, None, rocket + "/x86_64/latest"},
		{Bottlerocket, X86, Neuron, rocket + "/x86_64/latest"},
		{Bottlerocket, ARM, None, rocket + "/arm64/latest"},
		{Bottlerocket, ARM, NVIDIA, rocket + "-nvidia/arm64/latest"},
		{Windows, X86, None, "ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.32"},
		{Windows, ARM, None, ""},
	} {
		got, err := Select(c.os, c.arch, c.accelerator)
		if (err != nil) != (c.want == "") || err == nil && got.ImageParameter("1.32") != "/aws/service/"+c.want+"/image_id" {
			t.Errorf("%v: got %+v, %v", c, got, err)
		}
	}
}

func TestReleasesHaveTheirOwnParameters(t *testing.T) {
	const linux = "/aws/service/eks/optimized-ami/1.32/amazon-linux-"
	for _, c := range []struct{ name, release, want string }{
		{"AL2_x86_64", "1.32.1-20250228", linux + "2/amazon-eks-node-1.32-v20250228/image_id"},
		{"AL2_ARM_64", " 1.32.1-20250228 ", linux + "2-arm64/amazon-eks-arm64-node-1.32-v20250228/image_id"},
		{"AL2023_x86_64_NVIDIA", "1.32.1-20250228", linux + "2023/x86_64/nvidia/amazon-eks-node-al2023-x86_64-nvidia-1.32-v20250228/image_id"},
		{"BOTTLEROCKET_ARM_64_FIPS", "v1.34.0-18d04e52", "/aws/service/bottlerocket/aws-k8s-1.32-fips/arm64/1.34.0-18d04e52/image_id"},
		{"AL2_x86_64", "1.31.1-20250228", "is for Kubernetes 1.31"},
		{"AL2_x86_64", "latest", "looks like 1.32.1-20250228"},
		{"BOTTLEROCKET_x86_64", "../latest", "not a Bottlerocket release"},
		{"WINDOWS_CORE_2022_x86_64", "1.32-2025.02.15", "amiId"},
	} {
		got, err := parse(t, c.name).PinnedImageParameter("1.32", c.release)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
	for name, want := range map[string]string{
		"AL2_x86_64":               linux + "2/recommended/release_version",
		"BOTTLEROCKET_x86_64":      "/aws/service/bottlerocket/aws-k8s-1.32/x86_64/latest/image_version",
		"WINDOWS_CORE_2022_x86_64": "",
	} {
		if got := parse(t, name).ReleaseParameter("1.32"); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnImagesNameTellsItsSystem(t *testing.T) {
	for _, c := range []struct {
		name, description string
		want              OS
	}{
		{"amazon-eks-node-1.30-v20250228", "", AL2},
		{"amazon-eks-arm64-node-1.30-v20250228", "", AL2},
		{"amazon-eks-node-al2023-x86_64-standard-1.32-v20250228", "EKS Kubernetes Worker AMI with AmazonLinux2 image", AL2023},
		{"bottlerocket-aws-k8s-1.32-x86_64-v1.34.0-18d04e52", "", Bottlerocket},
		{"Windows_Server-2022-English-Core-EKS_Optimized-1.32-2025.02.15", "", Windows},
		{"golden-7", "EKS Kubernetes Worker AMI with AmazonLinux2 image", AL2},
		{"general2", "ubuntu", ""},
	} {
		if got, ok := OSOfImage(c.name, c.description); got != c.want || ok != (got != "") {
			t.Errorf("%s: got %q, %v", c.name, got, ok)
		}
	}
}

func TestAnInstanceTypesNameTellsItsHardware(t *testing.T) {
	type hardware struct {
		arch, recorded   Arch
		accelerator      Accelerator
		nitro, burstable bool
	}
	for name, want := range map[string]hardware{
		"t3.medium":           {X86, X86, None, true, true},
		"t2.micro":            {X86, X86, None, false, true},
		"M7GD.Large":          {ARM, ARM, None, true, false},
		"a1.large":            {ARM, X86, None, true, false},
		"im4gn.large":         {ARM, ARM, None, true, false},
		"m7i-flex.large":      {X86, X86, None, true, false},
		"g4dn.xlarge":         {X86, X86, NVIDIA, true, false},
		"g4ad.xlarge":         {X86, X86, None, true, false},
		"g5g.xlarge":          {ARM, ARM, NVIDIA, true, false},
		"p6-b200.48xlarge":    {X86, X86, NVIDIA, true, false},
		"p6e-gb200.36xlarge":  {ARM, X86, NVIDIA, true, false},
		"trn1n.32xlarge":      {X86, X86, Neuron, true, false},
		"i3.large":            {X86, X86, None, false, false},
		"i3.metal":            {X86, X86, None, true, false},
		"u-6tb1.112xlarge":    {X86, X86, None, true, false},
		"u7in-16tb.224xlarge": {X86, X86, None, true, false},
	} {
		arch, err := InstanceArch(name)
		recorded, _ := RecordedInstanceArch(name)
		if got := (hardware{arch, recorded, InstanceAccelerator(name), IsNitro(name), IsBurstable(name)}); got != want || err != nil {
			t.Errorf("%q: got %+v, %v", name, got, err)
		}
	}
	for _, name := range []string{"", "t3", "t3.", "medium.t", "3.large"} {
		if _, err := InstanceArch(name); err == nil {
			t.Errorf("%q is taken for an instance type", name)
		}
	}
}

func FuzzInstanceType(f *testing.F) {
	f.Add("m7gd.large")
	f.Add("p6e-gb200.36xlarge")
	f.Fuzz(func(t *testing.T, name string) {
		want, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ".")
		if got := parseInstance(name).family(); got != want {
			t.Errorf("the parts of %q make %q", name, got)
		}
	})
}
