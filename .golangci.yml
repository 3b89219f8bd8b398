version: "2"

run:
  timeout: 30m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        pure:
          files:
            - "**/internal/{ami,awsauth,cli,jsfmt,kubeconfig,partition,policy,subnet,token,tomltext,userdata,yamltext}/*.go"
          deny:
            - pkg: github.com/pulumi
              desc: pure packages take and return plain values
            - pkg: github.com/slipway-eks/slipway/internal/scope
              desc: pure packages take and return plain values
        nodegroup:
          files:
            - "**/internal/component/nodegroup/*.go"
            - "!$test"
          deny:
            - pkg: github.com/slipway-eks/slipway/internal/component/cluster
              desc: cluster imports nodegroup, never the reverse
        sandbox:
          files:
            - "**/sandbox/**"
          deny:
            - pkg: github.com/slipway-eks/slipway/internal
              desc: the sandbox must not share the plugin's mistakes
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
