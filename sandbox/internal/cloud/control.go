package cloud

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/eks"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/fault"
)

type done struct{}

// control returns the API with which tests disturb the cloud. docs/sandbox-cloud.md is its manual.
func control(faults *fault.Set, releases *catalog.Releases, clusters *eks.Service) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /faults", withBody(func(_ *http.Request, f fault.Fault) (any, error) { return faults.Add(f) }))
	mux.Handle("GET /faults/{id}", command(func(r *http.Request) (any, error) { return faults.Get(r.PathValue("id")) }))
	mux.Handle("DELETE /faults/{id}", command(func(r *http.Request) (any, error) { return faults.Remove(r.PathValue("id")) }))

	mux.Handle("POST /regions/{region}/release", command(func(r *http.Request) (any, error) {
		return map[string]any{"generation": releases.Advance(r.PathValue("region"))}, nil
	}))
	mux.Handle("POST /regions/{region}/addon-patience", withBody(func(r *http.Request, in struct{ Seconds uint16 }) (any, error) {
		clusters.SetAddonPatience(r.PathValue("region"), time.Duration(in.Seconds)*time.Second)
		return done{}, nil
	}))
	mux.Handle("POST /regions/{region}/clusters/{cluster}", withBody(func(r *http.Request, in struct{ Version string }) (any, error) {
		return done{}, clusters.SetVersion(r.PathValue("region"), r.PathValue("cluster"), in.Version)
	}))
	mux.Handle("POST /regions/{region}/clusters/{cluster}/node-groups/{group}",
		withBody(func(r *http.Request, in struct{ DesiredSize *int }) (any, error) {
			if in.DesiredSize == nil {
				return nil, errors.New("desiredSize is missing")
			}
			return done{}, clusters.SetDesiredSize(r.PathValue("region"), r.PathValue("cluster"), r.PathValue("group"), *in.DesiredSize)
		}))
	return mux
}

// A command answers with JSON, or with its error as text.
type command func(*http.Request) (any, error)

func (c command) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := c(r)
	if refusal, ok := errors.AsType[*awsapi.Error](err); ok {
		http.Error(w, refusal.Message, refusal.Status)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // The caller may have left.
	}
}

// withBody refuses unknown fields: a misspelt filter would otherwise widen a fault to every call.
func withBody[T any](run func(*http.Request, T) (any, error)) command {
	return func(r *http.Request) (any, error) {
		var in T
		decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, 1<<16))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			return nil, fmt.Errorf("reading the request's JSON: %w", err)
		}
		return run(r, in)
	}
}
