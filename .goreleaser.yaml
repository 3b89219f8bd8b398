# What `make dist` builds, and a tag releases. The same commit and Go release give the same bytes,
# if the builds end in one order; so the Makefile passes --parallelism 1.
version: 2
project_name: slipway

env:
  - CGO_ENABLED=0
  - GOWORK=off

snapshot:
  version_template: "{{ .Env.VERSION }}"

before:
  hooks:
    - rm -rf sdk/dist
    - sh -c 'make -C tools/sdks dist VERSION={{ .Version }} DIST="$PWD/sdk/dist"'

builds:
  - &program
    id: slipway
    binary: slipway
    main: ./cmd/slipway
    # Every file is dated 2026-01-01. GoReleaser knows the commit's time only where there is a remote.
    mod_timestamp: "1767225600"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath, -buildvcs=false, -gcflags=all=-dwarf=false]
    # gRPC's debugging pages bring text/template, and the linker then keeps every unused method.
    tags: [grpcnotrace]
    ldflags: -s -w -X github.com/slipway-eks/slipway/internal/version.Version={{ .Version }}

  # A copy, because Windows has no use for a link.
  - <<: *program
    id: plugin
    binary: pulumi-resource-eks

  - <<: *program
    id: sandbox
    binary: slipway-sandbox
    dir: sandbox
    main: ./cmd/slipway-sandbox
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    tags: []
    ldflags: -s -w -X main.version={{ .Version }}

archives:
  # Pulumi expects this name and, on every system, this format.
  - &archive
    id: plugin
    ids: [slipway, plugin]
    name_template: pulumi-resource-eks-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - src: LICENSE
        info: {owner: root, group: root, mode: 0644, mtime: "2026-01-01T00:00:00Z"}

  - <<: *archive
    id: sandbox
    ids: [sandbox]
    name_template: slipway-sandbox-v{{ .Version }}-{{ .Os }}-{{ .Arch }}

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: sdk/dist/*

release:
  prerelease: auto
  extra_files:
    - glob: sdk/dist/*

changelog:
  sort: asc
