package model

// CurrentState is what a unit deploys before the change.
type CurrentState struct {
	// Origin names the source of the state, such as "release shop/web" or "the baseline".
	Origin string
	// Stored marks the record of a Helm release. A snapshot stores only the names of its objects, so they have no JSON.
	Stored  bool
	Objects []*Object
	// Namespace is the default for Objects that specify no namespace. If it is empty, the unit's applies.
	Namespace string
	// Chart is nil for manifests, and if the chart is unavailable.
	Chart *Chart
	// MissingData is set if the objects are unavailable.
	MissingData *MissingData
}

// SetCurrent sets the current state from before, which is the same unit as rendered at origin. A release record takes precedence.
func (u *Unit) SetCurrent(before *Unit, origin string) {
	current := &CurrentState{
		Origin: origin, Objects: before.Objects, Namespace: before.Namespace, Chart: before.Chart,
		MissingData: before.MissingData.Wrap(origin + " was not read"),
	}
	if chart := before.Chart; chart != nil && len(chart.RenderErrors) > 0 {
		current.MissingData = &MissingData{Reason: origin + " does not render: " + chart.RenderErrors[0].Message, Kind: UnrenderedCurrentState}
	}
	switch {
	case u.Current == nil || !u.Current.Stored:
		u.Current = current
	case current.MissingData == nil && current.Chart != nil && (u.Current.Chart == nil || u.Current.Chart.Version == current.Chart.Version):
		// A release record omits the subcharts, and a snapshot omits the entire chart.
		u.Current.Chart = current.Chart
	}
}

// CurrentFact returns Current with its missing data. A release whose lookup failed may exist.
func (u *Unit) CurrentFact() Fact[*CurrentState] {
	switch {
	case u.Current != nil && u.Chart == nil && len(u.Current.Objects) > 0:
		// Of merged manifests, only a part may be missing.
		return Found(u.Current, u.Current.MissingData)
	case u.Current != nil && u.Current.MissingData != nil:
		return Fact[*CurrentState]{MissingData: u.Current.MissingData}
	case u.Chart == nil:
		return Known(u.Current)
	case u.Current != nil && !u.Current.Stored && u.Chart.Installed.MissingData != nil && u.Chart.Installed.MissingData.Inapplicable:
		return Known(u.Current)
	case u.Current == nil && u.Applier.Tool == ArgoCD:
		return Fact[*CurrentState]{MissingData: NoCluster}
	default:
		return Found(u.Current, u.Chart.Installed.Missing())
	}
}
