package report

// Fleet is the result of checking one change against several clusters.
type Fleet struct {
	SchemaVersion int       `json:"schemaVersion"`
	Verdict       Status    `json:"verdict"`
	Clusters      []*Report `json:"clusters"`
	// StaleWaivers are the policy's waivers that have expired or match nothing on any cluster.
	StaleWaivers []StaleWaiver `json:"staleWaivers,omitempty"`

	// isSingleReport marks a single report that is wrapped only so that every format has the same input type.
	isSingleReport bool
}

// NewFleet combines the reports of several clusters. Its verdict is the most severe of theirs.
func NewFleet(clusters []*Report) *Fleet {
	f := &Fleet{SchemaVersion: SchemaVersion, Clusters: clusters}
	f.Verdict = f.computeVerdict()
	return f
}

// Unchecked returns the fleet entry of a context whose check returned an error. Its verdict is always unknown.
func Unchecked(context string, err error) *Report {
	r := New(Cluster{Source: "live", Context: context}, []Finding{{
		Check:       "cluster.discovery",
		Status:      Unknown,
		Subject:     "cluster",
		Message:     "was not checked: " + err.Error(),
		Remediation: "fix the error and run again, or omit this context from --contexts",
	}})
	r.Error, r.Tool = err.Error(), Tool{Name: toolName}
	return r
}

func (r *Report) asFleet() *Fleet {
	return &Fleet{Verdict: r.Verdict, Clusters: []*Report{r}, StaleWaivers: r.StaleWaivers, isSingleReport: true}
}

func (f *Fleet) computeVerdict() Status {
	if len(f.Clusters) == 0 {
		return Unknown
	}
	verdict := Pass
	for _, r := range f.Clusters {
		verdict = worstStatus(verdict, r.Verdict)
	}
	return verdict
}

// prefixCluster prefixes text with the report's cluster, if there are several clusters.
func (f *Fleet) prefixCluster(r *Report, text string) string {
	if f.isSingleReport {
		return text
	}
	return escapeText(r.Cluster.Context) + ": " + text
}
