module github.com/slipway-eks/slipway/test/token

go 1.26.6
