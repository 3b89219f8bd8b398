package userdata

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"
)

const (
	shebang       = "#!/bin/bash\n"
	byteOrderMark = "\uFEFF"
	unclosedQuote = "has a quote that is not closed, or ends in a backslash; write it as you would in a shell"
	savedOddly    = "has Windows line endings or a byte order mark, which keep a script from running; save it with LF endings and no mark"
)

// clean undoes what an editor on Windows does to a file.
func clean(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
}

// runnable returns a script that the kernel can execute: clean, and with an
// interpreter on its first line.
func runnable(script string) string {
	script = clean(script)
	if trimmed := strings.TrimLeft(script, " \t\n"); strings.HasPrefix(trimmed, "#!") {
		return trimmed
	}
	return shebang + script
}

// words splits text into arguments as a shell does, but expands nothing.
func words(text string) ([]string, error) { return shellquote.Split(clean(text)) }

// isPlain reports whether a shell gives none of the characters a meaning.
func isPlain(text string) bool {
	return strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/@%") == ""
}

// command returns a command line whose arguments are exactly args. The quoting is
// spelt out here because a library's may change, and nodes with it.
func command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = arg
		if arg == "" || !isPlain(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// writeFile returns a command that writes text to a file, with a final newline.
func writeFile(path, text string) string {
	end := marker("END_OF_FILE", text)
	return fmt.Sprintf("cat >%s <<'%s'\n%s\n%s\n", path, end, strings.TrimSuffix(text, "\n"), end)
}

// marker returns a word that is not in text: the usual one, or else one made from
// the text's hash, which no text can hold.
func marker(usual, text string) string {
	if !strings.Contains(text, usual) {
		return usual
	}
	return fmt.Sprintf("%s_%.12X", usual, sha256.Sum256([]byte(text)))
}

// signal returns the command that tells CloudFormation how the previous one ended.
func signal(s Spec) string {
	args := []string{"--stack", s.StackName, "--resource", stackResource, "--region", s.Region}
	line := strings.Join(args, " ")
	if s.corrected() {
		line = command(args...)
	}
	return "/opt/aws/bin/cfn-signal --exit-code $? " + line + "\n"
}

// stackResource is the logical id of the Auto Scaling group in a NodeGroup's stack.
const stackResource = "NodeGroup"
