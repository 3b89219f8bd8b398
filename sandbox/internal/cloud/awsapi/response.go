package awsapi

import (
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
)

// An Error is a refusal as AWS gives it.
type Error struct {
	Status  int    `json:"-" xml:"-"`
	Code    string `json:"__type"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(status int, code, format string, args ...any) error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// NotServed is the answer to a call that the sandbox lacks. No SDK retries a 400 with this code.
func NotServed(what string) error {
	return Errorf(http.StatusBadRequest, "SandboxUnsupported", "the Slipway sandbox does not serve %s; nothing was sent to AWS", what)
}

// A Response is a whole answer to a call.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// JSON returns a successful response of a JSON protocol.
func JSON(value any) (*Response, error) {
	body, err := json.Marshal(value)
	return &Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, err
}

// Send writes the response.
func (r *Response) Send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // The caller may have left.
}

var errorParts = struct{ code, message *regexp.Regexp }{
	code:    regexp.MustCompile(`(?:<Code>|"__type": ?")(?:[^<"#]*#)?([^<"]+)`),
	message: regexp.MustCompile(`(?:<Message>|"[Mm]essage": ?")([^<"]+)`),
}

// Err returns the refusal in a response of any protocol, or nil if it is none.
func (r *Response) Err() *Error {
	if r.Status < http.StatusBadRequest {
		return nil
	}
	refusal := &Error{Status: r.Status, Code: r.Header.Get("X-Amzn-Errortype")}
	if m := errorParts.code.FindSubmatch(r.Body); m != nil {
		refusal.Code = string(m[1])
	}
	if m := errorParts.message.FindSubmatch(r.Body); m != nil {
		refusal.Message = string(m[1])
	}
	return refusal
}

// Refuse spells an error in the call's protocol. An error that is no Error is a fault of the
// sandbox, and still a 400: SDKs retry a 500 for the best part of an hour.
func (c *Call) Refuse(err error) *Response {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		refusal = &Error{http.StatusBadRequest, "SandboxFailure", "the Slipway sandbox failed: " + err.Error()}
	}
	response := &Response{Status: refusal.Status, Header: http.Header{"X-Amzn-Errortype": {refusal.Code}}}
	asXML := func(wrapper string) {
		element, _ := xml.Marshal(refusal) // Two strings always encode.
		response.Header.Set("Content-Type", "text/xml")
		response.Body = fmt.Appendf(nil, wrapper, element)
	}
	switch smithy := c.Request.Header.Get("Smithy-Protocol"); {
	case c.Service == "ec2":
		asXML("<Response><Errors>%s</Errors></Response>")
	case c.Service == "s3":
		asXML("%s")
	case c.isForm(), c.Service == "route53", c.Service == "cloudfront":
		asXML("<ErrorResponse>%s</ErrorResponse>")
	case strings.HasSuffix(smithy, "cbor"):
		response.Header.Set("Smithy-Protocol", smithy)
		response.Header.Set("Content-Type", "application/cbor")
		response.Body = cborMap("__type", refusal.Code, "message", refusal.Message)
	default:
		response.Header.Set("Content-Type", "application/json")
		response.Body, _ = json.Marshal(refusal)
	}
	return response
}

// cborMap encodes a few keys and values, all text (RFC 8949).
func cborMap(texts ...string) []byte {
	const smallMap, longText = 0xa0, 0x7a
	encoded := []byte{smallMap | byte(len(texts)/2)}
	for _, text := range texts {
		encoded = binary.BigEndian.AppendUint32(append(encoded, longText), uint32(len(text)))
		encoded = append(encoded, text...)
	}
	return encoded
}
