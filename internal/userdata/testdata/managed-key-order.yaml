nodeadm:
  spec:
    kind: 0
    os: AL2023
    groupname: nodeadm
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      b: '1'
      B: '2'
      a.b: '3'
      a-b: '4'
      a_b: '5'
      a/b: '6'
      '10': '7'
      '9': '8'
      '01': '9'
      ab: ''
    kubeletextraargs: --v=1
    taints:
    - key: z
      value: first
      effect: NoSchedule
    - key: a
      effect: NoExecute
    - key: '7'
      value: x
      effect: NoSchedule
  want: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="BOUNDARY"

    --BOUNDARY
    Content-Type: application/node.eks.aws

    ---
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      cluster:
        name: c-eksCluster-cb97e6b
        apiServerEndpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: 172.20.0.0/16

    --BOUNDARY
    Content-Type: application/node.eks.aws

    ---
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        flags:
          - '--v=1'
          - '--node-labels=9=8,10=7,01=9,B=2,a-b=4,a.b=3,a/b=6,a_b=5,ab=,b=1'
          - '--register-with-taints=7=x:NoSchedule,z=first:NoSchedule,a:NoExecute'

    --BOUNDARY--
rocket:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      b: '1'
      B: '2'
      a.b: '3'
      a-b: '4'
      a_b: '5'
      a/b: '6'
      '10': '7'
      '9': '8'
      '01': '9'
      ab: ''
      Ac: '0'
      a1: x
    bottlerocketsettings: {}
    taints:
    - key: z
      value: first
      effect: NoSchedule
    - key: a
      effect: NoExecute
    - key: Y
      value: x
      effect: PreferNoSchedule
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"

      [settings.kubernetes.node-labels]
      9 = "8"
      10 = "7"
      01 = "9"
      a_b = "5"
      a-b = "4"
      "a.b" = "3"
      "a/b" = "6"
      a1 = "x"
      ab = ""
      Ac = "0"
      b = "1"
      B = "2"

      [settings.kubernetes.node-taints]
      a = ":NoExecute"
      Y = "x:PreferNoSchedule"
      z = "first:NoSchedule"
