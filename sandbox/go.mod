module github.com/slipway-eks/slipway/sandbox

go 1.26.6
