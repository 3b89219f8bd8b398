package main

import (
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/install"
)

// pluginCall reports whether the program was run as Pulumi runs a plugin: with any
// flags for logging and tracing, then the engine's address. Under the plugin's name
// the address may be missing, and the engine then attaches later.
//
// Unknown flags are skipped, so that a newer Pulumi can add some.
func pluginCall(program string, args []string) (engine string, ok bool) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		switch flag := strings.TrimLeft(args[0], "-"); {
		case slices.Contains([]string{"h", "help", "version"}, flag), flag == "v" && len(args) == 1:
			return "", false
		case (flag == "tracing" || flag == "v") && len(args) > 1:
			args = args[2:]
		default:
			args = args[1:]
		}
	}
	if len(args) == 0 {
		return "", strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe") == install.PluginName
	}
	if len(args) == 1 && isAddress(args[0]) {
		return args[0], true
	}
	return "", false
}

func isAddress(arg string) bool {
	_, port, err := net.SplitHostPort(arg)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return err == nil
}
