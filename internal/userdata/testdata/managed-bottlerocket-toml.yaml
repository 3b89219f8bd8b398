values:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: values
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    bottlerocketsettings:
      settings:
        kernel:
          sysctl:
            vm.max_map_count: '262144'
            net.core.somaxconn: '1024'
          modules: {}
        kubernetes:
          container-log-max-files: 999
          registry-qps: 1000
          kube-api-burst: 1234567
          memory-ratio: 0.75
          offset: -2500
          allowed-unsafe-sysctls:
          - net.core.somaxconn
          - net.ipv4.ip_local_port_range
          cluster-domains: []
          ports:
          - 80
          - 8080
        ntp:
          time-servers:
          - 0.pool.ntp.example.com
          - 1.pool.ntp.example.com
          - 2.pool.ntp.example.com
        container-registry:
          mirrors:
          - registry: images.example.com
            endpoint:
            - https://mirror.example.com
          - registry: '*'
            endpoint:
            - https://a.example.com
            - https://b.example.com
        strings:
          double: say "hi"
          single: it's
          both: it's "quoted"
          backslash: C:\path
          lines: |
            first
            second "two"
          tab: "a\tb"
          unicode: é
          empty: ''
  want: |
    [[settings.container-registry.mirrors]]
    endpoint = [ "https://mirror.example.com" ]
    registry = "images.example.com"

    [[settings.container-registry.mirrors]]
    endpoint = [ "https://a.example.com", "https://b.example.com" ]
    registry = "*"

    [settings.kernel]
    modules = { }

      [settings.kernel.sysctl]
      "net.core.somaxconn" = "1024"
      "vm.max_map_count" = "262144"

    [settings.kubernetes]
    allowed-unsafe-sysctls = [ "net.core.somaxconn", "net.ipv4.ip_local_port_range" ]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-domains = [ ]
    cluster-name = "c-eksCluster-cb97e6b"
    container-log-max-files = 999
    kube-api-burst = 1_234_567
    memory-ratio = 0.75
    offset = -2_500
    ports = [ 80, 8_080 ]
    registry-qps = 1_000

    [settings.ntp]
    time-servers = [
      "0.pool.ntp.example.com",
      "1.pool.ntp.example.com",
      "2.pool.ntp.example.com"
    ]

    [settings.strings]
    backslash = "C:\\path"
    both = "it's \"quoted\""
    double = 'say "hi"'
    empty = ""
    lines = """
    first
    second "two"
    """
    single = "it's"
    tab = "a\tb"
    unicode = "é"
