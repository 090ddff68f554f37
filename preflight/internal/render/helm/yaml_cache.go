package helm

import (
	"encoding/json"
	"strings"
	"sync/atomic"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// maxCachedYAML is the total size of the arguments that a yamlCache stores.
const maxCachedYAML = 2 << 20

// yamlCache memoizes the template functions toYaml and fromYaml, with which library charts pass objects between named templates.
type yamlCache struct {
	encoded parallel.Memo[string, string]
	decoded parallel.Memo[string, map[string]any]
	size    atomic.Int64
}

// WithYAMLCache returns a copy of the job for repeated renders with similar values. It has an effect only with Helm 4.
func (j *Job) WithYAMLCache() *Job {
	cached := *j
	cached.yamlCache = new(yamlCache)
	return &cached
}

func (c *yamlCache) toYAML(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	return memoize(c, &c.encoded, string(data), func() string {
		text, _ := yaml.JSONToYAML(data) // Helm returns no text for an error.
		return strings.TrimSuffix(string(text), "\n")
	})
}

func (c *yamlCache) fromYAML(text string) map[string]any {
	decoded := memoize(c, &c.decoded, text, func() map[string]any {
		fields := map[string]any{}
		if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
			fields["Error"] = err.Error()
		}
		return fields
	})
	if decoded == nil {
		return nil
	}
	return helmvalues.Clone(decoded)
}

func memoize[T any](c *yamlCache, memo *parallel.Memo[string, T], argument string, convert func() T) T {
	result, _ := memo.Do(argument, func() (T, error) {
		if c.size.Add(int64(len(argument))) > maxCachedYAML {
			memo.Forget(argument)
		}
		return convert(), nil
	})
	return result
}
