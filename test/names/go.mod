module github.com/slipway-eks/slipway/test/names

go 1.26.6

replace github.com/slipway-eks/slipway => ../..

require (
	github.com/google/go-cmp v0.7.0
	github.com/slipway-eks/slipway v0.0.0
)

require (
	github.com/blang/semver v3.5.1+incompatible // indirect
	github.com/kballard/go-shellquote v0.0.0-20180428030007-95032a82bc51 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/pulumi/pulumi/sdk/v3 v3.277.0 // indirect
	github.com/texttheater/golang-levenshtein v1.0.1 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/net v0.62.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20260928230214-8a89bd6388cc // indirect
	google.golang.org/grpc v1.83.2 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)
