package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// discoveryConcurrency is below the limit of streams on one HTTP/2 connection, which is usually 100 or more.
const discoveryConcurrency = 64

var (
	errEmptyDiscovery   = errors.New("its API discovery is empty")
	errInvalidDiscovery = errors.New("the response is not an API discovery document")
	errStaleDiscovery   = errors.New("the API server gets no response from the aggregated API server")
	errNoVersion        = errors.New("the response to /version contains no Kubernetes version")
)

// Discover returns the server's version and the APIs that it serves. An API version that fails is recorded in Discovery.Failed.
// A server without a version, a core API or any API group is an error, never a cluster that serves nothing.
func (l *Live) Discover(ctx context.Context) (model.Server, error) {
	// The negative QPS disables client-go's rate limiter.
	config := &rest.Config{Host: l.server.String(), QPS: -1}
	client, err := discovery.NewDiscoveryClientForConfigAndClient(config, &http.Client{Transport: discoveryTransport{l}})
	if err != nil {
		return model.Server{}, l.explainDiscoveryError(err)
	}
	var server model.Server
	var versionErr error
	var versionRequest sync.WaitGroup
	versionRequest.Go(func() { server, versionErr = getServerVersion(ctx, client) })
	apis, apisErr := getServedAPIs(ctx, client)
	versionRequest.Wait()
	if err := cmp.Or(apisErr, versionErr); err != nil {
		return model.Server{}, l.explainDiscoveryError(err)
	}
	server.Discovery = apis
	return server, nil
}

func (l *Live) explainDiscoveryError(err error) error {
	remediation := "check the kubeconfig's context and the network, or use --offline or --snapshot"
	switch GetStatusCode(err) {
	case http.StatusUnauthorized:
		remediation = "the credentials were rejected, so log in again or choose another --context"
	case http.StatusForbidden:
		remediation = "this identity may not read API discovery, so log in or choose another --context"
	}
	cause, _, _ := strings.Cut(describeError(err), "\n")
	return fmt.Errorf("cannot read the cluster at %s: %s; %s", l.server.Host, cause, remediation)
}

func getServerVersion(ctx context.Context, client *discovery.DiscoveryClient) (model.Server, error) {
	info, err := client.ServerVersionWithContext(ctx)
	if err != nil {
		return model.Server{}, getRequestError(ctx, err, errNoVersion)
	}
	for _, text := range []string{info.GitVersion, info.Major + "." + info.Minor} {
		version, err := matrix.ParseVersion(text)
		if err != nil {
			continue
		}
		server := model.Server{Source: model.Live, Version: version, GitVersion: cmp.Or(info.GitVersion, "v"+version.String()+".0")}
		if strings.HasSuffix(info.Minor, "+") {
			server.Minor = info.Minor
		}
		return server, nil
	}
	return model.Server{}, errNoVersion
}

// discoveredVersion contains the resources of one API version, or the error of its discovery.
type discoveredVersion struct {
	apiVersion string
	resources  []model.Resource
	err        error
}

func getServedAPIs(ctx context.Context, client *discovery.DiscoveryClient) (model.Discovery, error) {
	versions, err := discoverVersions(ctx, client)
	if err != nil {
		return model.Discovery{}, err
	}
	var core, grouped []discoveredVersion
	apis := model.Discovery{Served: map[string][]model.Resource{}, Failed: map[string]string{}}
	for _, version := range versions {
		if model.GroupOf(version.apiVersion) == "" {
			core = append(core, version)
		} else {
			grouped = append(grouped, version)
		}
		if version.err != nil {
			apis.Failed[version.apiVersion] = describeError(version.err)
		} else {
			apis.Served[version.apiVersion] = version.resources
		}
	}
	return apis, cmp.Or(requireResources(core), requireResources(grouped))
}

// discoverVersions sends a request for each API version only if the server has no aggregated discovery.
// ServerGroupsAndResources is not used, because it repeats the full discovery when one group fails.
func discoverVersions(ctx context.Context, client *discovery.DiscoveryClient) ([]discoveredVersion, error) {
	groups, aggregated, stale, err := client.GroupsAndMaybeResourcesWithContext(ctx)
	if err != nil {
		return nil, getRequestError(ctx, err, errInvalidDiscovery)
	}
	var versions []discoveredVersion
	for groupVersion := range stale {
		versions = append(versions, discoveredVersion{apiVersion: groupVersion.String(), err: errStaleDiscovery})
	}
	for groupVersion, list := range aggregated {
		versions = append(versions, discoveredVersion{apiVersion: groupVersion.String(), resources: convertResources(list)})
	}
	if aggregated != nil {
		return versions, nil
	}
	requested := parallel.MapLimit(discoveryConcurrency, metav1.ExtractGroupVersions(groups), func(apiVersion string) discoveredVersion {
		list, err := client.ServerResourcesForGroupVersionWithContext(ctx, apiVersion)
		if err != nil {
			return discoveredVersion{apiVersion: apiVersion, err: getRequestError(ctx, err, errInvalidDiscovery)}
		}
		return discoveredVersion{apiVersion: apiVersion, resources: convertResources(list)}
	})
	return append(versions, requested...), nil
}

// requireResources returns an error unless at least one of versions serves a resource.
func requireResources(versions []discoveredVersion) error {
	var firstErr error
	for _, version := range versions {
		if len(version.resources) > 0 {
			return nil
		}
		firstErr = cmp.Or(firstErr, version.err)
	}
	return cmp.Or(firstErr, errEmptyDiscovery)
}

// convertResources omits subresources and sorts the rest by name.
func convertResources(list *metav1.APIResourceList) []model.Resource {
	resources := []model.Resource{}
	for _, resource := range list.APIResources {
		if !strings.Contains(resource.Name, "/") {
			resources = append(resources, model.Resource{Kind: resource.Kind, Name: resource.Name, Namespaced: resource.Namespaced})
		}
	}
	slices.SortFunc(resources, func(a, b model.Resource) int { return cmp.Compare(a.Name, b.Name) })
	return resources
}

// discoveryTransport sends client-go's requests through the retrying transport. It reports every failure as an opaqueError.
type discoveryTransport struct{ live *Live }

func (t discoveryTransport) RoundTrip(httpRequest *http.Request) (*http.Response, error) {
	received, err := t.live.send(httpRequest)
	if err != nil {
		return nil, opaqueError{err}
	}
	path := strings.TrimPrefix(httpRequest.URL.Path, strings.TrimRight(t.live.server.Path, "/"))
	isVersionPath := strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/apis/")
	if isVersionPath && !isResourceList(received.body) {
		return nil, opaqueError{errInvalidDiscovery}
	}
	return &http.Response{
		StatusCode: received.status,
		Header:     http.Header{"Content-Type": received.header.Values("Content-Type")},
		Body:       io.NopCloser(bytes.NewReader(received.body)),
	}, nil
}

// isResourceList rejects a proxy's JSON, which client-go would decode as an API version without resources.
// An empty list is valid: an external metrics server has one until something is scaled.
func isResourceList(body []byte) bool {
	var list struct {
		GroupVersion string     `json:"groupVersion"`
		Resources    []struct{} `json:"resources"`
	}
	return json.Unmarshal(body, &list, serverJSON) == nil && (list.GroupVersion != "" || list.Resources != nil)
}

// opaqueError hides its cause from client-go, which would retry it again, follow a redirect, or treat a 404 as an empty API.
type opaqueError struct{ cause error }

func (opaqueError) Error() string { return "the request failed" }

// getRequestError returns the cause of a client-go error. decodeErr replaces a decoder's error, which can quote the response.
func getRequestError(ctx context.Context, err, decodeErr error) error {
	if opaque, ok := errors.AsType[opaqueError](err); ok {
		return opaque.cause
	}
	return cmp.Or(context.Cause(ctx), decodeErr)
}
