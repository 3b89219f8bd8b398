al2:
  spec:
    kind: 1
    os: AL2
    groupname: al2
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: web
      app: shop
    kubeletextraargs: --max-pods=40
    bootstrapextraargs: --use-max-pods false --dns-cluster-ip 169.254.20.10
    script: |
      #!/bin/bash
      echo "up at $(date)"
    taints:
    - key: a
      value: ''
      effect: NoExecute
    - key: z
      value: last
      effect: NoSchedule
  want: |+
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --use-max-pods false --dns-cluster-ip 169.254.20.10 --kubelet-extra-args '--max-pods=40 --node-labels=app=shop,tier=web --register-with-taints=a:NoExecute,z=last:NoSchedule'
    cat >/opt/user-data <<al2-user-data
    #!/bin/bash
    echo "up at $(date)"

    al2-user-data
    chmod +x /opt/user-data
    /opt/user-data

al2-label:
  spec:
    kind: 1
    os: AL2
    groupname: al2-label
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: web
  want: |+
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --kubelet-extra-args --node-labels=tier=web

al2023:
  spec:
    kind: 1
    os: AL2023
    groupname: al2023
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: web
    kubeletextraargs: --max-pods=40
    script: |-
      #!/bin/bash
      echo last
    nodeadmparts:
    - contenttype: application/node.eks.aws
      content: |
        kind: NodeConfig
    taints:
    - key: gpu
      value: 'true'
      effect: PreferNoSchedule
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
          - '--max-pods=40'
          - '--node-labels=tier=web'
          - '--register-with-taints=gpu=true:PreferNoSchedule'

    --BOUNDARY
    Content-Type: application/node.eks.aws

    kind: NodeConfig

    --BOUNDARY
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash
    echo last
    --BOUNDARY--
rocket:
  spec:
    kind: 1
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      example.com/tier: web
    bottlerocketsettings:
      settings:
        kubernetes:
          max-pods: 20
    taints:
    - key: a
      value: ''
      effect: NoExecute
    - key: z
      value: last
      effect: NoSchedule
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"
    max-pods = 20

      [settings.kubernetes.node-labels]
      "example.com/tier" = "web"

      [settings.kubernetes.node-taints]
      a = ":NoExecute"
      z = "last:NoSchedule"
