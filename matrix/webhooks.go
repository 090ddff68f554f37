package matrix

import "errors"

// Webhooks describes the ValidatingWebhookConfiguration that KEDA's chart renders with default values.
type Webhooks struct {
	// Since is the first chart that renders it so.
	Since Version `yaml:"since" json:"since"`
	Name  string  `yaml:"name" json:"name"`
	// Count is the number of webhooks in it.
	Count  int    `yaml:"count" json:"count"`
	Source string `yaml:"source" json:"source"`
}

func (w Webhooks) key() string { return w.Since.String() }

func (w Webhooks) version() Version { return w.Since }

func (w Webhooks) validate() error {
	if !w.Since.HasPatch || w.Name == "" || w.Count < 1 || w.Count > 100 {
		return errors.New("webhooks need since (a chart such as 2.10.0), a name, and a count from 1 to 100")
	}
	return validateSource(w.Source)
}

var webhooksTable = newTable[Webhooks]("webhooks")

// ChartWebhooks returns the webhook configuration of a version of KEDA's chart, if it has one.
func (m *Matrix) ChartWebhooks(chart Version) (Webhooks, bool) {
	return findLast(webhooksTable.rows(m), func(w Webhooks) bool { return w.Since.Compare(chart) <= 0 })
}
