package cloud

import (
	"context"
	"io"
	"net/http"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/eks"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/fault"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/token"
)

const maxBody = 64 << 20

// front is the endpoint of every AWS service.
type front struct {
	eks, moto account.Backend
	images    *images
	tokens    *token.Verifier
	faults    *fault.Set
	log       *apilog.Log
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	call := awsapi.Parse(r, body)
	if call.Service == "eks" {
		eks.Name(call)
	}
	var response *awsapi.Response
	if err != nil {
		err = awsapi.NotServed("a request that is cut short or has more than 64 MiB")
	} else {
		response, err = f.disturb(r.Context(), call)
	}
	if err != nil {
		response = call.Refuse(err)
	}
	entry := apilog.Entry{Service: call.Service, Action: call.Action, Region: call.Region, Resources: call.Resources, Status: response.Status}
	if refusal := response.Err(); refusal != nil {
		entry.Error = refusal.Code
	}
	f.log.Add(entry)
	response.Send(w)
}

// disturb serves a call under the fault, if any, that applies to it.
func (f *front) disturb(ctx context.Context, call *awsapi.Call) (*awsapi.Response, error) {
	match := f.faults.Match(call)
	if match != nil && !match.Late {
		if err := match.Strike(ctx, call); err != nil {
			return nil, err
		}
	}
	response, err := f.route(ctx, call)
	if err == nil && match != nil && match.Late {
		err = match.Strike(ctx, call)
	}
	return response, err
}

func (f *front) route(ctx context.Context, call *awsapi.Call) (*awsapi.Response, error) {
	switch call.Service {
	case "eks":
		return f.eks.Serve(ctx, call)
	case "ec2", "ssm":
		return f.images.Serve(ctx, call)
	case "iam", "sts":
		response, err := f.moto.Serve(ctx, call)
		if err == nil {
			f.tokens.Learn(response.Body)
		}
		return response, err
	case "acm", "autoscaling", "cloudformation", "ecr", "elasticfilesystem", "elasticloadbalancing", "events", "kms", "logs",
		"route53", "s3", "secretsmanager", "sns", "sqs":
		return f.moto.Serve(ctx, call)
	case "":
		return nil, awsapi.NotServed("requests without Signature Version 4")
	}
	return nil, awsapi.NotServed("the AWS service " + call.Service)
}
