- path: /apis/apps/v1/namespaces/kube-system/daemonsets
  object:
    metadata: {name: aws-node, labels: {k8s-app: aws-node}}
    spec:
      selector: {matchLabels: {k8s-app: aws-node}}
      template:
        metadata: {labels: {k8s-app: aws-node}}
        spec:
          serviceAccountName: aws-node
          initContainers:
            - {name: aws-vpc-cni-init, image: sandbox.invalid/amazon-k8s-cni-init}
          containers:
            - {name: aws-node, image: sandbox.invalid/amazon-k8s-cni}
            - {name: aws-eks-nodeagent, image: sandbox.invalid/aws-network-policy-agent}
- path: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  object:
    metadata: {name: eniconfigs.crd.k8s.amazonaws.com}
    spec:
      group: crd.k8s.amazonaws.com
      scope: Cluster
      names: {kind: ENIConfig, plural: eniconfigs}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
