package harness

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// An AWS client calls the sandbox directly, in milliseconds where the CLI takes a second.
type AWS struct {
	// Region is at first the sandbox's default.
	Region string

	t testing.TB
}

// Cloud returns a client for the sandbox's account.
func Cloud(t testing.TB) AWS {
	t.Helper()
	return AWS{Region: Sandbox(t, "AWS_REGION"), t: t}
}

// CLI runs the AWS CLI, as in CLI("iam", "list-roles").
func (a AWS) CLI(args ...string) Value {
	a.t.Helper()
	out := Run(a.t, "aws", append([]string{"--output=json", "--region=" + a.Region}, args...)...)
	if strings.TrimSpace(out) == "" {
		return Value{}
	}
	return ParseJSON(a.t, out)
}

// EKS calls the EKS API, as in EKS("GET", "/clusters/"+name, nil).
func (a AWS) EKS(method, path string, body any) Value {
	a.t.Helper()
	answer, err := a.TryEKS(method, path, body)
	check(a.t, err)
	return answer
}

// TryEKS is EKS for a call that may be refused. The error's text has AWS's code and message.
func (a AWS) TryEKS(method, path string, body any) (Value, error) {
	a.t.Helper()
	return decodeJSON(a.send("eks", method, path, http.Header{"Content-Type": {"application/json"}}, jsonBody(a.t, body)))
}

// JSON calls a service of the JSON protocol: ssm, logs, kms, sqs or events.
func (a AWS) JSON(service, action string, input any) Value {
	a.t.Helper()
	prefixes := map[string]string{
		"events": "AWSEvents", "kms": "TrentService", "logs": "Logs_20140328", "sqs": "AmazonSQS", "ssm": "AmazonSSM",
	}
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {prefixes[service] + "." + action}}
	answer, err := decodeJSON(a.send(service, http.MethodPost, "/", header, jsonBody(a.t, input)))
	check(a.t, err)
	return answer
}

// Query calls ec2, iam, sts, autoscaling or cloudformation with parameters in pairs, as in
// Query("ec2", "DescribeVpcs", "VpcId.1", id).Get("vpcSet", 0, "cidrBlock"). The result has the
// names of the API's XML, and all its values are text.
func (a AWS) Query(service, action string, params ...string) Value {
	a.t.Helper()
	answer, err := a.TryQuery(service, action, params...)
	check(a.t, err)
	return answer
}

// TryQuery is Query for a call that may be refused.
func (a AWS) TryQuery(service, action string, params ...string) (Value, error) {
	a.t.Helper()
	versions := map[string]string{
		"autoscaling": "2011-01-01", "cloudformation": "2010-05-15", "ec2": "2016-11-15", "iam": "2010-05-08", "sts": "2011-06-15",
	}
	form := url.Values{"Action": {action}, "Version": {versions[service]}}
	for i := 0; i < len(params); i += 2 {
		form.Set(params[i], params[i+1])
	}
	answer, err := a.send(service, http.MethodPost, "/", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, form.Encode())
	if err != nil {
		return Value{}, fmt.Errorf("%s: %w", action, err)
	}
	var root element
	if err := xml.Unmarshal(answer, &root); err != nil {
		return Value{}, err
	}
	response := Value{raw: root.value()}
	if result := response.Get(action + "Result"); !result.IsNull() {
		return result, nil
	}
	return response, nil
}

// send names the caller and the service as a signature would. The sandbox checks no signature.
func (a AWS) send(service, method, path string, header http.Header, body string) ([]byte, error) {
	a.t.Helper()
	header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0",
		Sandbox(a.t, "AWS_ACCESS_KEY_ID"), a.Region, service))
	return send(method, Sandbox(a.t, "AWS_ENDPOINT_URL")+path, header, body)
}

func send(method, address string, header http.Header, body string) ([]byte, error) {
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, request.URL.Path, response.Status, answer)
	}
	return answer, err
}

func jsonBody(t testing.TB, body any) string {
	t.Helper()
	if body == nil {
		return ""
	}
	return encode(t, body)
}

func decodeJSON(answer []byte, err error) (Value, error) {
	var v Value
	if err == nil && len(answer) > 0 {
		err = json.Unmarshal(answer, &v)
	}
	return v, err
}

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) value() any {
	if len(e.Children) == 0 {
		return strings.TrimSpace(e.Text)
	}
	var list []any
	object := map[string]any{}
	for _, child := range e.Children {
		if name := child.XMLName.Local; name == "item" || name == "member" {
			list = append(list, child.value())
		} else {
			object[name] = child.value()
		}
	}
	if list != nil {
		return list
	}
	return object
}
