bootstrap:
  spec:
    kind: 0
    os: AL2
    groupname: bootstrap
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    bootstrapextraargs: --use-max-pods false
  want: |-
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="==MYBOUNDARY=="

    --==MYBOUNDARY==
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --use-max-pods false
    --==MYBOUNDARY==--
everything:
  spec:
    kind: 0
    os: AL2
    groupname: everything
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: gpu
      app: train
    kubeletextraargs: --max-pods=40 --v=2
    bootstrapextraargs: --container-runtime containerd
    taints:
    - key: z-gpu
      value: 'true'
      effect: NoSchedule
    - key: a-drain
      effect: PreferNoSchedule
  want: |-
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="==MYBOUNDARY=="

    --==MYBOUNDARY==
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --container-runtime containerd --kubelet-extra-args '--max-pods=40 --v=2 --node-labels=app=train,tier=gpu --register-with-taints=z-gpu=true:NoSchedule,a-drain:PreferNoSchedule'
    --==MYBOUNDARY==--
one-flag:
  spec:
    kind: 0
    os: AL2
    groupname: one-flag
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    kubeletextraargs: --max-pods=40
  want: |-
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="==MYBOUNDARY=="

    --==MYBOUNDARY==
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --kubelet-extra-args --max-pods=40
    --==MYBOUNDARY==--
