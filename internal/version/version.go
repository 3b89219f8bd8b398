// Package version holds the version of this build.
package version

// Version is Slipway's version, which is also that of the eks package it serves.
// A release sets it from its tag with the linker's -X flag.
var Version = "4.5.0"
