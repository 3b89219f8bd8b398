package main

import (
	"strings"
	"testing"
)

func TestPluginCall(t *testing.T) {
	const commandLine, attach, engine = "the command line", "", "127.0.0.1:4000"
	for line, want := range map[string]string{
		"/x/pulumi-resource-eks 127.0.0.1:4000": engine,
		"slipway 127.0.0.1:4000":                engine,
		"slipway [::1]:4000":                    "[::1]:4000",
		"pulumi-resource-eks --logtostderr -v=9 --logflow --tracing 127.0.0.1:9 127.0.0.1:4000": engine,
		"pulumi-resource-eks -v 9 --future=x 127.0.0.1:4000":                                    engine,

		"pulumi-resource-eks":                       attach,
		"Pulumi-Resource-EKS.exe --logtostderr":     attach,
		"pulumi-resource-eks --tracing 127.0.0.1:9": attach,

		"slipway":                               commandLine,
		"slipway --bogus":                       commandLine,
		"slipway kubeconfig --proxy-url p:3128": commandLine,
		"slipway eks:index":                     commandLine,
		"pulumi-resource-eks --version":         commandLine,
		"pulumi-resource-eks -v":                commandLine,
		"pulumi-resource-eks -h":                commandLine,
		"pulumi-resource-eks install":           commandLine,
	} {
		words := strings.Fields(line)
		got, ok := pluginCall(words[0], words[1:])
		if !ok {
			got = commandLine
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
