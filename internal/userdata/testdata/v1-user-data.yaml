al2:
  spec:
    kind: 2
    os: AL2
    groupname: al2
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: al2-00000000
    region: us-west-2
    labels:
      tier: web
    kubeletextraargs: --max-pods=40
    bootstrapextraargs: --use-max-pods false
    script: echo hello
    taints:
    - key: dedicated
      value: web
      effect: NoSchedule
  want: |
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --use-max-pods false --kubelet-extra-args '--max-pods=40 --node-labels=tier=web --register-with-taints=dedicated=web:NoSchedule'
    cat >/opt/user-data <<al2-00000000-user-data
    echo hello
    al2-00000000-user-data
    chmod +x /opt/user-data
    /opt/user-data

    /opt/aws/bin/cfn-signal --exit-code $? --stack al2-00000000 --resource NodeGroup --region us-west-2
al2023:
  spec:
    kind: 2
    os: AL2023
    groupname: al2023
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: al2023-00000000
    region: us-west-2
    labels:
      tier: web
    script: echo script-s3cret
    nodeadmparts:
    - contenttype: application/node.eks.aws
      content: 'kind: NodeConfig'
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
          - '--node-labels=tier=web'

    --BOUNDARY
    Content-Type: application/node.eks.aws

    kind: NodeConfig
    --BOUNDARY
    Content-Type: text/x-shellscript; charset="us-ascii"

    echo script-s3cret
    --BOUNDARY
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash

    /opt/aws/bin/cfn-signal --exit-code $? --stack al2023-00000000 --resource NodeGroup --region us-west-2

    --BOUNDARY--
rocket:
  spec:
    kind: 2
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: rocket-00000000
    region: us-west-2
    labels:
      tier: web
    bottlerocketsettings:
      settings:
        cloudformation:
          should-signal: false
        motd: hello
  want: |
    [settings]
    motd = "hello"

      [settings.cloudformation]
      logical-resource-id = "NodeGroup"
      should-signal = false
      stack-name = "rocket-00000000"

      [settings.kubernetes]
      api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
      cluster-certificate = "<cluster-ca>"
      cluster-dns-ip = "172.20.0.10"
      cluster-name = "c-eksCluster-cb97e6b"

        [settings.kubernetes.node-labels]
        tier = "web"
