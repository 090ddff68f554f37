package api

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type apiClient struct {
	Client, APIVersion string
	Removed            matrix.Version
	Migration          message.Message
}

var (
	removedAPIWritten = message.Reason[apiClient]("removed-api-written",
		"was last written by {{.Client}} as {{.APIVersion}}, which Kubernetes {{.Removed}} removes")
	removedAPIRequested = message.Reason[apiClient]("removed-api-requested",
		"a client has requested {{.APIVersion}}, which Kubernetes {{.Removed}} removes")
	noAPIRemoved = message.Reason[matrix.Version]("no-api-removed", "Kubernetes {{.}} removes no API that the cluster serves")
	noAPIClients = message.Reason[kindCounts]("no-removed-api-clients",
		`no client was seen using the {{count .Kinds "API"}} that Kubernetes {{.Target}} removes`)

	lastAppliedEvidence   = message.Fixed("annotation " + corev1.LastAppliedConfigAnnotation)
	managedFieldsEvidence = message.Define[string]("managedFields entry{{with .}} of {{.}}{{end}}")
	metricEvidence        = message.Fixed("metric apiserver_requested_deprecated_apis, which stays set until the server restarts")

	migrateClient = message.Define[apiClient]("in the manifests or code of {{.Client}}, {{.Migration}}")
	findClient    = message.Define[apiClient]("find the client in the audit log by the annotation k8s.io/removed-release={{.Removed}}, " +
		"and in its manifests or code {{.Migration}}")
)

// LiveAPIClientsCheck reports the clients that still use an API that the target version removes.
var LiveAPIClientsCheck = analysis.Check{
	ID:           "live.api-clients",
	Title:        "Does anything still use an API that the target removes?",
	Reads:        input.Of(input.APIUse, input.KEDA),
	NeedsCluster: true,
	Run:          checkAPIClients,
}

func checkAPIClients(p *analysis.Pass) []model.Finding {
	if !p.UpgradesKubernetes() {
		return analysis.Skip(target.NoUpgrade)
	}
	p.RecordMissing("cluster", target.MissingFromMatrix(p))
	// A group whose discovery failed must not count as one that is not served.
	for _, api := range p.Matrix.APIs() {
		if api.RemovedBy(p.KubeVersion()) {
			p.RecordMissing("cluster", p.Cluster.Discovery.MissingAPIVersion(api.APIVersion))
		}
	}
	removedAPIs := p.APIsRemovedBy(p.KubeVersion())
	if len(removedAPIs) == 0 {
		return analysis.PassIfEmpty(nil, model.Topic("cluster"), noAPIRemoved.With(target.Minor(p)))
	}
	var findings []model.Finding
	for _, api := range removedAPIs {
		if !api.Namespaced && p.Scope != "" {
			continue
		}
		use := kindUse{kind: matrix.Kind{APIVersion: api.APIVersion, Kind: api.Kind}}
		if writes := p.Get(input.APIWrites, use.kind).Value; len(writes) > 0 {
			findings = append(findings, reportWrites(p, api, use, writes)...)
		} else {
			findings = append(findings, reportRequests(p, api, use)...)
		}
	}
	summary := noAPIClients.With(kindCounts{Kinds: len(removedAPIs), Target: target.Minor(p)})
	if p.Scope != "" {
		return analysis.PassIfEmpty(findings, model.Topic("namespace "+p.Scope), summary)
	}
	// Snapshots of earlier releases record a 403 on /metrics as inapplicable.
	if missing := p.Read(input.APIRequests).Missing(); missing != nil && missing.Inapplicable {
		p.RecordMissing(input.APIUse, &model.MissingData{Reason: missing.Reason, Kind: model.NotCollected})
	}
	return analysis.PassIfEmpty(findings, model.Topic("cluster"), summary)
}

func reportWrites(p *analysis.Pass, api matrix.API, use kindUse, writes []model.APIWrite) (findings []model.Finding) {
	isInChange := map[model.Ref]bool{}
	for _, object := range p.Change().Objects() {
		if object.Kind == api.Kind {
			isInChange[model.Ref{Namespace: object.Namespace, Name: object.Name}] = true
		}
	}
	migration := use.suggestMigration(p, api)
	for _, write := range writes {
		// The change rewrites its own objects, and api.served checks their apiVersion.
		if !p.InScope(write.Namespace) || isInChange[model.Ref{Namespace: write.Namespace, Name: write.Name}] {
			continue
		}
		client, evidence := cmp.Or(write.Manager, "kubectl apply"), managedFieldsEvidence.With(write.Day)
		if write.LastApplied {
			evidence = lastAppliedEvidence
		}
		findings = append(findings, model.Finding{
			Status:      model.Warn,
			Object:      model.Ref{APIVersion: api.APIVersion, Kind: api.Kind, Namespace: write.Namespace, Name: write.Name},
			Reason:      removedAPIWritten.With(apiClient{Client: client, APIVersion: api.APIVersion, Removed: api.Removed}),
			Evidence:    []message.Message{evidence},
			Remediation: migrateClient.With(apiClient{Client: client, Migration: migration}),
			Cause:       model.Cause{Kind: client + " writes", Name: use.kind.String()},
		})
	}
	return findings
}

// reportRequests reports a client that has written no object, such as one that only reads.
func reportRequests(p *analysis.Pass, api matrix.API, use kindUse) []model.Finding {
	resource := model.APIResource{APIVersion: api.APIVersion, Resource: api.Resource}
	isRequested := p.Scope == "" && slices.Contains(p.Read(input.APIRequests).Value, resource)
	if !isRequested || isWatchedByControlPlane(p, api) || isRequiredByKEDA(p, use.kind) {
		return nil
	}
	return []model.Finding{{
		Status:      model.Warn,
		Subject:     model.Topic(use.kind.String()),
		Reason:      removedAPIRequested.With(apiClient{APIVersion: api.APIVersion, Removed: api.Removed}),
		Evidence:    []message.Message{metricEvidence},
		Remediation: findClient.With(apiClient{Removed: api.Removed, Migration: use.suggestMigration(p, api)}),
		Cause:       model.Cause{Kind: "a client requests", Name: use.kind.String()},
	}}
}

// isWatchedByControlPlane is true for the newest version of a resource in its group, which the garbage collector always watches.
func isWatchedByControlPlane(p *analysis.Pass, api matrix.API) bool {
	successor, found := p.Matrix.Successor(api, p.Cluster.Version)
	return !found || model.GroupOf(successor.APIVersion) != model.GroupOf(api.APIVersion)
}

// isRequiredByKEDA is true for an API that keda.required-api reports.
func isRequiredByKEDA(p *analysis.Pass, kind matrix.Kind) bool {
	return slices.ContainsFunc(p.Read(input.KEDA).Value, func(keda model.KEDA) bool {
		row, _ := p.Matrix.KEDA(keda.Version)
		return slices.Contains(row.Requires, kind)
	})
}
