package main

import (
	"context"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// terraformSettings are added to the Terraform binary's environment.
var terraformSettings = []string{
	// Otherwise it formats trace logs that nobody reads.
	"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_MUX=off",
	"TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_PROVIDER_AWS=off",
	// The provider's switch for replaying recorded tests. A released binary has no recorder, so what
	// remains is that its waiters poll at once, without the pauses that suit the real AWS.
	"VCR_MODE=REPLAY_ONLY", "VCR_PATH=" + os.DevNull,
	// It allocates much at start-up, and lives for seconds.
	"GOGC=300",
}

// startTerraform runs the Terraform provider, with its AWS calls sent to endpoint.
func startTerraform(binary, endpoint string) (*grpc.ClientConn, error) {
	cmd := exec.Command(binary)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AWS_ENDPOINT_URL") || strings.HasPrefix(entry, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=")
	})
	cmd.Env = append(append(cmd.Env, terraformSettings...), "AWS_ENDPOINT_URL="+endpoint, "AWS_EC2_METADATA_DISABLED=true")
	// A cluster token is a signed STS address, and is good only if that is the cloud's own.
	cmd.Env = append(cmd.Env, "AWS_ENDPOINT_URL_STS="+os.Getenv("SLIPWAY_SANDBOX_ENDPOINT"))
	// Some APIs, such as S3 Control, put a prefix on the endpoint's host, making a name that only a proxy can take.
	cmd.Env = append(cmd.Env, "HTTP_PROXY="+endpoint, "HTTPS_PROXY="+endpoint, "NO_PROXY=localhost")
	endWithParent(cmd)

	client, err := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		Managed:          true,
		Logger:           hclog.NewNullLogger(),
	}).Client()
	if err != nil {
		return nil, err
	}
	return client.(*plugin.GRPCClient).Conn, nil
}

// fetchSchema returns the provider's schema in its wire form, with only the types that have a token.
func fetchSchema(ctx context.Context, binary string) ([]byte, error) {
	conn, err := startTerraform(binary, "")
	if err != nil {
		return nil, err
	}
	all, err := tfplugin5.NewProviderClient(conn).GetSchema(ctx, &tfplugin5.GetProviderSchema_Request{}, grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all.ResourceSchemas, func(name string, _ *tfplugin5.Schema) bool { return resourceToken(name) == "" })
	maps.DeleteFunc(all.DataSourceSchemas, func(name string, _ *tfplugin5.Schema) bool { return functionToken(name) == "" })
	return proto.Marshal(&tfplugin5.GetProviderSchema_Response{
		Provider: all.Provider, ResourceSchemas: all.ResourceSchemas, DataSourceSchemas: all.DataSourceSchemas,
	})
}

// A lazyConn answers for the schema itself, and dials for any other call. The engine starts a plugin
// several times in a run, and most of them never need the Terraform binary.
type lazyConn struct {
	grpc.ClientConnInterface // The protocol's streams are not used.
	schema                   []byte
	dial                     func() (*grpc.ClientConn, error)
}

func (l *lazyConn) Invoke(ctx context.Context, method string, request, reply any, opts ...grpc.CallOption) error {
	if schema, ok := reply.(*tfplugin5.GetProviderSchema_Response); ok {
		return proto.Unmarshal(l.schema, schema)
	}
	conn, err := l.dial()
	if err != nil {
		return err
	}
	return conn.Invoke(ctx, method, request, reply, opts...)
}
