package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const (
	clusterARN = "arn:aws:eks:us-west-2:123456789012:cluster/prod"
	rolePrefix = "arn:aws:iam::123456789012:role/"
)

// TestMain puts a proxy that refuses everything before all hosts but this one, so that a
// call which misses the fake AWS goes no further.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	for name, value := range map[string]string{"HTTPS_PROXY": proxy.URL, "HTTP_PROXY": proxy.URL, "NO_PROXY": "localhost"} {
		os.Setenv(name, value)
	}
	m.Run()
}

// machine is a user's computer: an empty home, an empty PATH, and AWS on loopback.
type machine struct {
	*testing.T
	home, stdin string
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, home: t.TempDir()}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "KUBE") || strings.HasPrefix(name, "PULUMI_") {
			t.Setenv(name, "")
		}
	}
	aws := httptest.NewServer(fakeAWS())
	t.Cleanup(aws.Close)
	m.setenv("HOME="+m.home, "USERPROFILE="+m.home, "PATH="+m.path("bin"), "PULUMI_HOME="+m.path(".pulumi"),
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL="+aws.URL, "AWS_MAX_ATTEMPTS=1", "AWS_REGION=us-west-2",
		"AWS_CONFIG_FILE="+m.path(".aws/config"), "AWS_SHARED_CREDENTIALS_FILE="+m.path(".aws/credentials"),
		"AWS_ACCESS_KEY_ID=ENV", "AWS_SECRET_ACCESS_KEY=hunter2")
	t.Chdir(m.home)
	return m
}

func (m *machine) setenv(variables ...string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		m.Setenv(name, value)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) write(name, text string) {
	m.Helper()
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o755); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(m.path(name), []byte(text), 0o755); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) read(name string) string {
	text, _ := os.ReadFile(m.path(name))
	return string(text)
}

type result struct {
	status         int
	stdout, stderr string
}

func (m *machine) run(line string) result {
	var stdout, stderr bytes.Buffer
	program := Program{Stdin: strings.NewReader(m.stdin), Stdout: &stdout, Stderr: &stderr, Schema: func() []byte { return []byte(`{"name":"eks"}`) }}
	status := program.Run(m.Context(), strings.Fields(line))
	if strings.Contains(stderr.String(), "hunter2") {
		m.Errorf("%s showed a secret: %s", line, &stderr)
	}
	return result{status, stdout.String(), stderr.String()}
}

func (m *machine) succeed(line string) result {
	m.Helper()
	got := m.run(line)
	if got.status != 0 {
		m.Fatalf("%s: %+v", line, got)
	}
	return got
}

func (m *machine) decode(line string, into any) {
	m.Helper()
	if err := json.Unmarshal([]byte(m.succeed(line).stdout), into); err != nil {
		m.Fatal(err)
	}
}

// fail expects the status, no output, and an error of one line that holds each of wants.
func (m *machine) fail(line string, status int, wants ...string) {
	m.Helper()
	got := m.run(line)
	if got.status != status || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 {
		m.Errorf("%s: got %+v, want status %d and one line", line, got, status)
	}
	m.contains(got.stderr, wants...)
}

func (m *machine) contains(text string, wants ...string) {
	m.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			m.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// fakeAWS serves STS, IAM Identity Center and EKS. Each access key that it hands out
// spells how it was got, so a token shows the whole chain behind it.
func fakeAWS() http.Handler {
	caller := func(r *http.Request) string {
		return regexp.MustCompile(`.*Credential=([^/]*).*`).ReplaceAllString(r.Header.Get("Authorization"), "$1")
	}
	expires := time.Now().Add(time.Hour)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		role := strings.TrimPrefix(r.FormValue("RoleArn"), rolePrefix)
		if role == "denied" {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>not authorized</Message></Error></ErrorResponse>`)
			return
		}
		key := strings.Join(strings.Fields(fmt.Sprintln(
			caller(r), r.FormValue("WebIdentityToken"), r.FormValue("TokenCode"), role, r.FormValue("RoleSessionName"))), "-")
		fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>hunter2</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
			r.FormValue("Action"), key, expires.UTC().Format(time.RFC3339))
	})
	mux.HandleFunc("GET /federation/credentials", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"roleCredentials":{"accessKeyId":"%s-%s","secretAccessKey":"hunter2","sessionToken":"t","expiration":%d}}`,
			r.Header.Get("X-Amz-Sso_bearer_token"), r.FormValue("role_name"), expires.UnixMilli())
	})
	mux.HandleFunc("GET /clusters/{name}", func(w http.ResponseWriter, r *http.Request) {
		switch name := r.PathValue("name"); name {
		case "prod":
			fmt.Fprintf(w, `{"cluster":{"arn":%q,"status":"ACTIVE","endpoint":"https://seen-by-%s.example","certificateAuthority":{"data":"Q0E="}}}`,
				clusterARN, caller(r))
		case "new":
			fmt.Fprint(w, `{"cluster":{"arn":"a","status":"CREATING"}}`)
		case "external":
			fmt.Fprint(w, `{"cluster":{"arn":"a","status":"ACTIVE"}}`)
		case "blank":
		case "denied":
			w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
			w.WriteHeader(http.StatusForbidden)
		default:
			w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
			w.WriteHeader(http.StatusNotFound)
		}
	})
	return mux
}
