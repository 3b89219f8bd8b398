package userdata

import (
	"mime"
	"mime/quotedprintable"
	"strings"
	"unicode"
)

const (
	nodeConfigType = "application/node.eks.aws"
	scriptType     = `text/x-shellscript; charset="us-ascii"`
	boundary       = "BOUNDARY"
)

// recordedMultipart returns a document of parts as they are, without a final newline.
func recordedMultipart(boundary string, parts []Part) string {
	var b strings.Builder
	b.WriteString("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"" + boundary + "\"\n\n")
	for _, part := range parts {
		b.WriteString("--" + boundary + "\nContent-Type: " + part.ContentType + "\n\n" + part.Content + "\n")
	}
	return b.String() + "--" + boundary + "--"
}

// multipart returns a document from which each part is read back whole, or nothing
// if there are no parts.
func multipart(parts []Part) string {
	if len(parts) == 0 {
		return ""
	}
	var all strings.Builder
	encoded := make([]Part, len(parts))
	for i, part := range parts {
		encoded[i] = forTransport(part)
		all.WriteString(encoded[i].Content + "\n")
	}
	return recordedMultipart(marker(boundary, all.String()), encoded) + "\n"
}

// forTransport encodes a part that cloud-init would garble: its MIME reader, which is
// Python's, takes ASCII only. nodeadm reads its own parts as they are.
func forTransport(part Part) Part {
	kind, parameters := mediaType(part)
	if kind == nodeConfigType || isASCII(part.Content) && !strings.Contains(part.Content, "\r") {
		return part
	}
	var content strings.Builder
	encoder := quotedprintable.NewWriter(&content)
	encoder.Binary = true
	_, _ = encoder.Write([]byte(part.Content)) // a Builder never fails
	_ = encoder.Close()
	parameters["charset"] = "utf-8"
	return Part{
		ContentType: mime.FormatMediaType(kind, parameters) + "\nContent-Transfer-Encoding: quoted-printable",
		Content:     strings.ReplaceAll(content.String(), "\r\n", "\n"),
	}
}

// mediaType parses a part's content type. The result is empty if it is not one.
func mediaType(part Part) (string, map[string]string) {
	kind, parameters, err := mime.ParseMediaType(part.ContentType)
	if err != nil || hasControl(part.ContentType) || !strings.Contains(kind, "/") {
		return "", nil
	}
	return kind, parameters
}

func isScript(part Part) bool {
	kind, _ := mediaType(part)
	return strings.HasPrefix(kind, "text/x-shellscript")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
