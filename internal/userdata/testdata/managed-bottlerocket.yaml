merged:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: merged
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: web
    bottlerocketsettings:
      settings:
        kubernetes:
          max-pods: 110
          cluster-dns-ip: 169.254.20.10
          eviction-hard:
            memory.available: 15%
        host-containers:
          admin:
            enabled: true
            superpowered: false
        motd: hello
    taints:
    - key: example.com/dedicated
      value: web
      effect: NoSchedule
  want: |
    [settings]
    motd = "hello"

    [settings.host-containers.admin]
    enabled = true
    superpowered = false

      [settings.kubernetes]
      api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
      cluster-certificate = "<cluster-ca>"
      cluster-dns-ip = "169.254.20.10"
      cluster-name = "c-eksCluster-cb97e6b"
      max-pods = 110

        [settings.kubernetes.eviction-hard]
        "memory.available" = "15%"

        [settings.kubernetes.node-labels]
        tier = "web"

        [settings.kubernetes.node-taints]
        "example.com/dedicated" = "web:NoSchedule"
replaced:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: replaced
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      dropped: 'true'
    bottlerocketsettings:
      settings:
        kubernetes:
          node-labels:
            kept: 'true'
    taints: []
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"
    node-taints = { }

      [settings.kubernetes.node-labels]
      kept = "true"
