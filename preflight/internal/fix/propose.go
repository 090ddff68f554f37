package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/report"
)

// Analysis is the result of checking the files once.
type Analysis struct {
	Findings []model.Finding
	Variants []*model.Facts
	// Report is the caller's function that reports the analysis with its fixes.
	Report func(fixes []*Fix) *report.Report
}

// Fix has the edits of the files that resolve one finding, or the reason why it needs a manual fix.
type Fix struct {
	// Index is that of Finding in its Analysis.
	Index   int
	Finding model.Finding
	Err     error

	edits []fileEdit
	// objectEdits are the changes that the rendered objects must show. Edits of Helm values have none.
	objectEdits map[*model.Object][]model.Edit
	// documents are the result of edits alone.
	documents map[documentKey]*editor.Document
	// signature is equal for equal edits of equal files.
	signature string
}

// maxParsedBytes limits the text of one file that is parsed again for one analysis, since every edit parses its document.
const maxParsedBytes = 32 << 20

type objectKey struct {
	model.Ref
	source model.Location
}

type unitObject struct {
	unit   *model.Unit
	object *model.Object
}

// proposer maps the findings of one analysis to fixes.
type proposer struct {
	*Workspace
	objects     map[objectKey][]unitObject
	chartUnits  []*model.Unit
	parsedBytes map[*sourceFile]int
	// facts are those of any variant.
	facts *model.Facts
	// rejections are the verification errors by signature.
	rejections map[string]error
}

// Propose returns an unverified Fix for each new problem that has edits or an ignore rule.
func (w *Workspace) Propose(analysis Analysis) []*Fix { return w.propose(analysis, nil) }

func (w *Workspace) propose(analysis Analysis, rejections map[string]error) (fixes []*Fix) {
	isFixable := func(f model.Finding) bool {
		return f.IsProblem() && !f.Baseline && (len(f.Edits) > 0 || f.CanApplyPatch)
	}
	if len(w.roots) == 0 || !slices.ContainsFunc(analysis.Findings, isFixable) {
		return nil
	}
	p := proposer{Workspace: w, objects: map[objectKey][]unitObject{}, parsedBytes: map[*sourceFile]int{}, rejections: rejections}
	p.facts = analysis.Variants[0]
	for _, unit := range listUnits(analysis) {
		for _, object := range unit.Objects {
			key := objectKey{object.Ref, object.Source}
			p.objects[key] = append(p.objects[key], unitObject{unit, object})
		}
		if unit.Owner != nil {
			key := objectKey{unit.Owner.Ref, unit.Owner.Source}
			p.objects[key] = append(p.objects[key], unitObject{unit, unit.Owner})
		}
		if unit.Chart != nil {
			p.chartUnits = append(p.chartUnits, unit)
		}
	}
	for index, finding := range analysis.Findings {
		if !isFixable(finding) {
			continue
		}
		fix := p.createFix(finding, p.mapEdits)
		if finding.CanApplyPatch && (fix == nil || fix.Err != nil) {
			if ignoreFix := p.createFix(finding, p.mapIgnoreRule); ignoreFix != nil && (fix == nil || ignoreFix.Err == nil) {
				fix = ignoreFix
			}
		}
		if fix != nil {
			fix.Index = index
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// listUnits returns the units of all variants, each once, including those of the GitOps tools' own objects.
func listUnits(analysis Analysis) (units []*model.Unit) {
	isListed := map[*model.Unit]bool{}
	for _, variant := range analysis.Variants {
		for _, unit := range slices.Concat(variant.Change.Units, variant.Change.ToolUnits) {
			if !isListed[unit] {
				isListed[unit], units = true, append(units, unit)
			}
		}
	}
	return units
}

func isInScope(finding model.Finding, unit *model.Unit) bool {
	return len(finding.Destinations) == 0 || unit.Destination == "" || slices.Contains(finding.Destinations, unit.Destination)
}

// createFix returns nil if there is nothing to edit, as for an object that is only in the cluster.
func (p proposer) createFix(finding model.Finding, mapEdits func(*Fix) error) *Fix {
	fix := &Fix{Finding: finding, objectEdits: map[*model.Object][]model.Edit{}}
	if fix.Err = mapEdits(fix); fix.Err != nil {
		return fix
	}
	if len(fix.edits) == 0 {
		return nil
	}
	var signature strings.Builder
	for _, edit := range fix.edits {
		file := edit.file
		_, _ = fmt.Fprintf(&signature, "%q %d %d %q %s\n", file.path, file.revision, edit.index, edit.embedded, jsontree.Encode(edit.Edit))
		if document, err := file.parsed.ParseDocument(edit.index); err == nil {
			p.parsedBytes[file] += document.Size()
		}
		if p.parsedBytes[file] > maxParsedBytes {
			fix.Err = fmt.Errorf("%s has too many edits in a large document; split the document", file.name)
			return fix
		}
	}
	fix.signature = signature.String()
	if fix.Err = p.rejections[fix.signature]; fix.Err == nil {
		fix.documents, fix.Err = applyEdits(nil, fix.edits)
	}
	return fix
}

// addEdits omits the edits that the fix already has from another destination.
func (f *Fix) addEdits(edits []fileEdit) {
	existing := f.edits
	for _, edit := range edits {
		if !slices.ContainsFunc(existing, edit.isEqual) {
			f.edits = append(f.edits, edit)
		}
	}
}

func (p proposer) addObjectEdits(fix *Fix, object *model.Object, edits []model.Edit) error {
	if _, isAdded := fix.objectEdits[object]; isAdded {
		return nil
	}
	mapped, err := p.mapObjectEdits(object, edits)
	fix.objectEdits[object] = edits
	fix.addEdits(mapped)
	return err
}

func (p proposer) mapEdits(fix *Fix) error {
	finding := fix.Finding
	if len(finding.Edits) == 0 {
		return nil
	}
	if finding.Edits[0].InValues {
		for _, unit := range p.listChartUnits(finding) {
			mapped, err := p.mapValueEdits(unit, finding.Edits)
			if err != nil {
				return err
			}
			fix.addEdits(mapped)
		}
		return nil
	}
	for _, match := range p.objects[objectKey{finding.Object, finding.Source}] {
		if !isInScope(finding, match.unit) && match.object != match.unit.Owner {
			continue
		}
		if match.unit.Chart != nil && match.object != match.unit.Owner {
			return fmt.Errorf("it is rendered from a template of %s", match.unit.Name)
		}
		if err := p.checkAPIVersionServed(match.object.Kind, finding.Edits); err != nil {
			return err
		}
		if err := p.addObjectEdits(fix, match.object, finding.Edits); err != nil {
			return err
		}
	}
	return nil
}

// listChartUnits returns the releases whose values the finding is about.
func (p proposer) listChartUnits(finding model.Finding) (units []*model.Unit) {
	matches := p.objects[objectKey{finding.Object, finding.Source}]
	isSubjectChart := func(chart model.Subchart) bool { return finding.Subject.Name == "chart "+chart.Name+" "+chart.Version }
	for _, unit := range p.chartUnits {
		isSubject := finding.Subject == unit.Subject() && (finding.Source.File == "" || finding.Source == unit.Source) ||
			finding.Subject == model.SubjectOfRelease(unit.Namespace, unit.Chart.Release) ||
			finding.Subject.Kind == model.TopicSubject && slices.ContainsFunc(unit.Chart.Subcharts, isSubjectChart)
		hasObject := slices.ContainsFunc(matches, func(match unitObject) bool { return match.unit == unit })
		if (isSubject || hasObject) && isInScope(finding, unit) {
			units = append(units, unit)
		}
	}
	return units
}

func (p proposer) mapIgnoreRule(fix *Fix) error {
	finding := fix.Finding
	for _, match := range p.objects[objectKey{finding.Object, finding.Source}] {
		owner := match.unit.Owner
		if owner == nil || owner == match.object || !isInScope(finding, match.unit) {
			continue
		}
		if owner.Describe() != match.unit.Sync.Owner.Describe() {
			return errors.New("its ignore rules are in " + match.unit.Sync.Owner.Describe() + ", which does not render it")
		}
		if err := p.checkIgnoreRulesSupported(match.unit); err != nil {
			return err
		}
		if err := p.addObjectEdits(fix, owner, convertIgnorePatch(owner, finding.Patch)); err != nil {
			return err
		}
	}
	return nil
}
