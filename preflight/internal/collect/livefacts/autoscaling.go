package livefacts

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	autoscalingv1 "k8s.io/api/autoscaling/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/model"
)

const kedaAPIVersion = autoscaling.Group + "/v1alpha1"

// KEDAObjects lists the objects of one of KEDA's kinds. A kind that is not served has none.
func (c *Client) KEDAObjects(ctx context.Context, discovery model.Discovery, kind, namespace string) model.Fact[[]model.KEDAObject] {
	query, missing := cluster.ResolveQuery(discovery, model.Ref{APIVersion: kedaAPIVersion, Kind: kind, Namespace: namespace})
	if query == nil {
		return model.Found[[]model.KEDAObject](nil, missing)
	}
	query.FromCache = true
	return listAndDecode(ctx, c, *query, kind, autoscaling.ReadObject)
}

// LimitRanges lists the LimitRanges of namespace, or of all namespaces for "".
func (c *Client) LimitRanges(ctx context.Context, namespace string) model.Fact[[]model.LimitRange] {
	query := cluster.Query{APIVersion: "v1", Resource: "limitranges", Namespace: namespace, Namespaced: true}
	return listAndDecode(ctx, c, query, "LimitRange", autoscaling.ReadLimitRange)
}

var errUndecodable = errors.New("an object could not be decoded")

func listAndDecode[T any](ctx context.Context, c *Client, query cluster.Query, kind string, read autoscaling.Reader[T]) model.Fact[[]T] {
	var undecodable atomic.Bool
	values, missing := cluster.List(ctx, c.Live, query, func(data *json.RawMessage) (T, bool) {
		value, err := read(model.Origin{Ref: model.Ref{APIVersion: query.APIVersion, Kind: kind}}, *data)
		if err != nil {
			undecodable.Store(true)
		}
		return value, err == nil
	})
	if missing == nil && undecodable.Load() {
		missing = query.MissingData("list", errUndecodable)
	}
	return model.Found(values, missing)
}

// HPAs lists the HPAs of namespace, or of all namespaces for "", in autoscaling/v1, which every server has.
func (c *Client) HPAs(ctx context.Context, namespace string) model.Fact[[]model.HPA] {
	query := cluster.Query{APIVersion: "autoscaling/v1", Resource: "horizontalpodautoscalers", Namespace: namespace, Namespaced: true}
	convert := func(hpa *autoscalingv1.HorizontalPodAutoscaler) (model.HPA, bool) {
		return autoscaling.LiveHPA(hpa), true
	}
	return model.Found(cluster.ListTyped[autoscalingv1.HorizontalPodAutoscalerList](ctx, c.Live, query, convert))
}

// MetricsAPI reads the APIService of external metrics, which is nil when there is none.
func (c *Client) MetricsAPI(ctx context.Context) model.Fact[*model.MetricsAPI] {
	query := cluster.Query{APIVersion: "apiregistration.k8s.io/v1", Resource: "apiservices"}
	data, missing := c.Get(ctx, query, autoscaling.MetricsAPIName)
	if data == nil || missing != nil {
		return model.Found[*model.MetricsAPI](nil, missing)
	}
	ref := model.Ref{APIVersion: query.APIVersion, Kind: "APIService"}
	api, err := autoscaling.ReadMetricsAPI(model.Origin{Ref: ref}, data)
	if err != nil || api.Name != autoscaling.MetricsAPIName {
		return model.Found[*model.MetricsAPI](nil, query.MissingData("get", errUndecodable))
	}
	return model.Known(&api)
}
