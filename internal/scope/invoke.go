package scope

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/prop"
)

// lookupTimeout bounds one look-up. The AWS provider would retry a throttled or
// unanswered request for the better part of an hour.
const lookupTimeout = 2 * time.Minute

// A LookupError is a provider's refusal of a look-up.
type LookupError struct {
	// Function is the look-up's name, such as getSubnet.
	Function string
	// Reason is what the provider said, on one line.
	Reason string
}

func (e *LookupError) Error() string { return e.Function + " failed: " + e.Reason }

type invokeKey struct{ provider, token, args string }

// Invoke looks something up through the component's provider. The result is unknown
// while any argument is. Each distinct look-up is made once in a session, when its
// result is first needed; see [Prefetch].
func Invoke[T any](s *Scope, token string, args prop.Object) prop.Value[T] {
	return prop.Lazy[T](func() prop.Node {
		arguments, provider := s.hide(prop.Encode(args)), s.providerFor(token).Node()
		marks := arguments.AllMarks().Join(prop.Marks{Unknown: provider.Unknown, Err: provider.Err})
		if marks.Unknown {
			return prop.Node{Marks: marks}
		}
		reference, _ := provider.V.(string)
		key := invokeKey{reference, token, jsfmt.JSON(arguments.Plain())}
		return Once(s, key, func() prop.Node { return s.invoke(reference, token, arguments) }).With(marks)
	})
}

// Prefetch starts computing values, so that the look-ups behind them run together.
func Prefetch(values ...prop.Any) {
	for _, v := range values {
		go v.Node()
	}
}

func (j *job) invoke(provider, token string, args prop.Node) prop.Node {
	session := j.session
	ctx, cancel := context.WithTimeout(session.Context, lookupTimeout)
	defer cancel()
	response, err := session.Monitor.Invoke(ctx, &rpc.ResourceInvokeRequest{
		Tok: token, Args: prop.Marshal(args.Public()), Provider: provider, AcceptResources: true,
	})
	failure := &LookupError{Function: token[strings.LastIndexByte(token, ':')+1:]}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Reason = fmt.Sprintf("AWS gave no answer in %s; check the network, and whether the account is being throttled", lookupTimeout)
	case err != nil && errors.Is(engineError(err), ErrStopped):
		return prop.Failed(ErrStopped)
	case err != nil:
		failure.Reason = oneLine(engineError(err).Error())
	case len(response.GetFailures()) > 0:
		failure.Reason = oneLine(response.GetFailures()[0].GetReason())
	case isUnconfigured(response) && j.preview:
		return prop.Node{Marks: prop.Marks{Unknown: true}}
	case isUnconfigured(response):
		failure.Reason = "the AWS provider gave an empty answer; check its configuration, and run the update again"
	default:
		// The provider hides every SSM value, the public ones too. Slipway asks for no secret.
		return prop.Unmarshal(response.GetReturn(), session.outputs).Public()
	}
	return prop.Failed(failure)
}

// isUnconfigured recognises the empty answer of a provider whose settings are unknown.
func isUnconfigured(response *rpc.ResourceInvokeResponse) bool {
	return response.GetUnknown() || len(response.GetReturn().GetFields()) == 0
}

// oneLine drops the layers that the engine and the bridge wrap around AWS's reason.
func oneLine(message string) string {
	for _, wrapper := range []string{"returned an error: ", "error occurred:"} {
		if _, rest, found := strings.Cut(message, wrapper); found {
			message = rest
		}
	}
	return strings.TrimPrefix(strings.Join(strings.Fields(message), " "), "* ")
}
