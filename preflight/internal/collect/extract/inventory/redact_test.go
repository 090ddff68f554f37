package inventory

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

func TestRedactKeepsNoFreeText(t *testing.T) {
	const everything = `
metadata:
  name: kept
  annotations: {note: MARKER, kubectl.kubernetes.io/last-applied-configuration: MARKER, meta.helm.sh/release-name: kept}
data: {key: MARKER}
stringData: {key: MARKER}
binaryData: {key: MARKER}
parameters: {key: MARKER}
status: {conditions: [{message: MARKER}]}
webhooks: [{clientConfig: {url: MARKER}, matchConditions: [{expression: MARKER}]}]
`
	const spec = `
spec:
  triggers: [{metadata: {password: MARKER}}]
  matchConditions: [{name: MARKER, expression: MARKER}]
  variables: [{name: MARKER, expression: MARKER}]
  validations: [{expression: MARKER, message: MARKER, messageExpression: MARKER}]
  auditAnnotations: [{key: MARKER, valueExpression: MARKER}]
  mutations: [{jsonPatch: {expression: MARKER}}]
  csi: {volumeAttributes: {key: MARKER}}
  conversion: {webhook: {clientConfig: {url: MARKER}}}
  volumeClaimTemplates: [{metadata: {annotations: {note: MARKER}}}]
  template:
    metadata: {annotations: {checksum: MARKER}}
    spec: {containers: [{args: [MARKER], env: [{name: A, value: MARKER}]}]}
`
	for key := range keptOfKind {
		kind, group, _ := strings.Cut(key, ".")
		text := everything + spec
		if kind == "PersistentVolumeClaim" || kind == "CSIDriver" {
			text = everything // Their specs contain no free text, and are stored in full.
		}
		var object map[string]any
		if err := yaml.Unmarshal([]byte(text), &object); err != nil {
			t.Fatal(err)
		}
		kept, _ := json.Marshal(Redact(model.Ref{APIVersion: group + "/v1", Kind: kind}, object))
		if strings.Contains(string(kept), "MARKER") || strings.Count(string(kept), `"kept"`) != 2 {
			t.Errorf("%s keeps %s", key, kept)
		}
	}
}
