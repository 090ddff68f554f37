package analysis

import (
	"cmp"

	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// missingParameters are the parameters of the reason and the remediation of each kind of missing data.
type missingParameters struct {
	// Description is the collector's, which a snapshot may have stored.
	Description message.External
	Detail      string `message:"volatile"`
	// Addendum is more text to show after Description.
	Addendum message.Message `message:"volatile"`
}

type missingTemplates struct {
	reason, remediation message.Template[missingParameters]
}

const (
	missingText    = "{{.Description}}{{if set .Addendum}}; {{.Addendum}}{{end}}"
	renderManually = "render it yourself and pass the result to -f, with --apply-with"
)

// remediationTexts has a row for each kind of missing data.
var remediationTexts = map[model.MissingKind]string{
	model.Forbidden:        "grant {{.Detail}}; docs/permissions.md has a read-only role",
	model.Unauthorized:     "log in again: the credentials were rejected during the run",
	model.ServerError:      "run again when the API server is healthy, with a longer --timeout if it is slow",
	model.DiscoveryFailed:  "repair that API group, as cluster.discovery describes, and run again",
	model.NotCollected:     "run against the live cluster, or take a new snapshot",
	model.NeedsLive:        "run against the live cluster",
	model.SnapshotScope:    "take a snapshot without --namespace",
	model.BeyondMatrix:     "upgrade keda-preflight, or describe that version in a --matrix file",
	model.Malformed:        "correct the invalid field",
	model.KEDANotNamed:     "specify the installed version with --from-keda",
	model.OperatorNotFound: "run as an identity that can list Deployments in all namespaces, or omit --from-keda if KEDA is not installed",
	model.CorruptRelease: "restore the release record from a backup, or inspect it with: " +
		"helm history {{index (fields .Detail) 0 | quote}} --namespace {{index (fields .Detail) 1 | quote}}",
	model.DryRunForbidden:    "a dry run needs the permissions of the real write: run as the identity that deploys, or without --server-dry-run",
	model.DryRunUnsupported:  "set that webhook's sideEffects to None or NoneOnDryRun, or run without --server-dry-run",
	model.UndecidedCondition: "evaluate that condition yourself, and waive this finding if it is false",

	model.UnsupportedSource:      renderManually,
	model.UnreadableSource:       "check the source, and that git or helm can fetch it from this machine; or " + renderManually,
	model.UnpinnedChart:          "specify the version with --chart-version",
	model.UnresolvedReference:    "pass the referenced object to -f as well, or run against the live cluster",
	model.InvalidReference:       "pass the referenced object to -f as well, or correct the reference",
	model.OtherCluster:           "save it with `kubectl get -o yaml`, and pass that file to -f with the --context of its destination",
	model.SeveralClusters:        "check each destination cluster in a separate run",
	model.InvalidIgnoreRule:      "correct the rule, or write it as a JSON pointer",
	model.NeedsCurrentState:      "run against the live cluster, or specify the installed chart with --from-chart and --from-values",
	model.UntracedValues:         "compare the output of `helm template` for the two charts; if a limit was exceeded, raise --render-timeout",
	model.UnrenderedCurrentState: "specify the installed chart and its values with --from-chart and --from-values",
	model.UnrenderedChart:        "check it with --chart {{quote .Detail}} and its --values, and omit it from this run with --exclude {{quote .Detail}}",
	model.UnexpandedSet:          "pass the output of `argocd appset generate -o yaml` to -f instead, and omit the ApplicationSet with --exclude",
	model.UnknownClusters: "pass Argo CD's cluster Secrets to -f (their credentials are not needed), " +
		"or run against the cluster that Argo CD is in",
	model.InvalidSource:    "correct the error: Argo CD and Flux apply nothing from a source that does not render",
	model.InvalidDirectory: "correct the error or, if the path is not deployed, omit it with --exclude {{quote .Detail}}",
	model.Helmfile: "pass the output of `helmfile --file {{quote .Detail}} template --include-crds` to -f, " +
		"and omit the file with --exclude {{quote .Detail}}",
	model.Terraform:        "check the chart of each helm_release with --chart and --values, and omit the file with --exclude {{quote .Detail}}",
	model.AbsentSubmodule:  "run `git submodule update --init --recursive` without --depth, so that the baseline's commit is present too",
	model.FailedBaseline:   "set --baseline to the last commit at which it rendered, or review the deletions and waive this finding",
	model.NotFetched:       "run without --no-fetch, which also caches pinned charts for later runs",
	model.LocalRepository:  "if the change may read all of that repository, add --allow-local-repo {{quote .Detail}}",
	model.Cycle:            "remove one of the references that form the cycle",
	model.LimitExceeded:    "correct the template or patch, or raise that limit",
	model.UnreadableSchema: "correct that schema or --schema-location, or pass the CRD to -f",
	model.UnconfiguredPlugin: "if the plugin only runs Kustomize or Helm, set `plugins: { {{- printf \"%q\" .Detail}}: kustomize}` " +
		"(or helm, or directory) in .keda-preflight.yaml; otherwise " + renderManually,
	model.TimedOut:         "run again with a longer --timeout",
	model.SparseCheckout:   "check out those files with `git sparse-checkout add`, or omit them with --exclude",
	model.IncompleteObject: "set metadata.name, or move the file if it is not a manifest",
}

// reasonCodes are the reason codes that differ from the name under which a snapshot stores the kind.
var reasonCodes = map[model.MissingKind]string{
	model.ServerError:            "server-error",
	model.CorruptRelease:         "corrupt-release",
	model.UnresolvedReference:    "unresolved-reference",
	model.InvalidReference:       "invalid-reference",
	model.InvalidIgnoreRule:      "invalid-ignore-rule",
	model.InvalidSource:          "invalid-source",
	model.InvalidDirectory:       "invalid-directory",
	model.LimitExceeded:          "limit-exceeded",
	model.NeedsCurrentState:      "needs-current-state",
	model.UnrenderedCurrentState: "unrendered-current-state",
}

var templatesByKind = defineMissingTemplates()

func defineMissingTemplates() map[model.MissingKind]missingTemplates {
	templates := map[model.MissingKind]missingTemplates{}
	for kind, text := range remediationTexts {
		templates[kind] = missingTemplates{
			reason:      message.Reason[missingParameters](cmp.Or(reasonCodes[kind], string(kind)), missingText),
			remediation: message.Define[missingParameters](text),
		}
	}
	return templates
}

var (
	notApplicable    = message.Reason[missingParameters]("not-applicable", missingText)
	unclassifiedData = message.Reason[missingParameters]("missing-data", missingText)
	notInSnapshot    = message.FixedReason("not-in-snapshot", "not in the snapshot, which an earlier release created")
)

// alternatives name the flags that replace an input that cannot be read.
var alternatives = map[input.Name]message.Message{
	input.KEDA.Name:         message.Fixed("specify the installed version with --from-keda"),
	input.Distribution.Name: message.Fixed("specify the platform with --distribution"),
}

// RemediationFor returns how to supply missing data.
func RemediationFor(missing *model.MissingData) message.Message {
	if missing.Remediation != "" {
		return message.Verbatim(missing.Remediation)
	}
	templates, isKnown := templatesByKind[missing.Kind]
	if !isKnown {
		templates = templatesByKind[model.NotCollected]
	}
	return templates.remediation.With(missingParameters{Detail: missing.Detail})
}

func newMissingReason(missing *model.MissingData, addendum message.Message) message.Message {
	template := unclassifiedData
	if templates, isKnown := templatesByKind[missing.Kind]; missing.Inapplicable {
		template = notApplicable
	} else if isKnown {
		template = templates.reason
	}
	return template.With(missingParameters{Description: message.External(missing.Reason), Addendum: addendum})
}

// NewMissingFinding returns an unknown finding for missing data, or a skipped one if the data cannot exist in this run.
func NewMissingFinding(subject model.Subject, missing *model.MissingData) model.Finding {
	finding := model.Finding{Status: model.Skipped, Subject: subject, Reason: newMissingReason(missing, message.Message{})}
	if !missing.Inapplicable {
		finding.Status, finding.Remediation, finding.Cause = model.Unknown, RemediationFor(missing), model.Cause{Name: missing.RootCause()}
	}
	return finding
}

// NewUndecidedFinding returns an unknown finding for one field of an object.
func NewUndecidedFinding(object *model.Object, path string, missing *model.MissingData) model.Finding {
	finding := NewObjectFinding(object, model.Unknown, newMissingReason(missing, message.Message{}))
	finding.Path, finding.Remediation = path, RemediationFor(missing)
	return finding
}

func reportMissingInput(f *model.Facts, missing MissingInput) model.Finding {
	finding := NewMissingFinding(model.Topic(string(missing.Input)), &missing.MissingData)
	alternative, hasAlternative := alternatives[missing.Input]
	switch {
	case hasAlternative && missing.Remediation == "" && missing.Kind != model.KEDANotNamed && missing.Kind != model.SeveralClusters:
		finding.Remediation = message.Join("; or ", finding.Remediation, alternative)
	case missing.Kind == model.DryRunForbidden:
		finding.ExplainedBy.Check = checkid.ApplyPermissions
	case f.Cluster.Source == model.Snapshot && missing.MissingData == *(model.Fact[any]{}).Missing():
		finding.Reason = notInSnapshot
	}
	return finding
}
