package report

import "keda-preflight/preflight/internal/lists"

type sarifFix struct {
	Description sarifText             `json:"description"`
	Changes     []sarifArtifactChange `json:"artifactChanges"`
}

type sarifArtifactChange struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  sarifRange `json:"deletedRegion"`
	Inserted sarifText  `json:"insertedContent"`
}

type sarifRange struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func listSARIFFixes(f *Finding) []sarifFix {
	if len(f.Replacements) == 0 {
		return nil
	}
	fix := sarifFix{Description: newSARIFMessage(escapeText(f.Remediation))}
	for _, inFile := range lists.GroupBy(f.Replacements, func(r Replacement) string { return r.Start.File }) {
		change := sarifArtifactChange{Artifact: newSARIFLocation(&Finding{Location: inFile[0].Start}).Physical.Artifact}
		for _, r := range inFile {
			deleted := sarifRange{r.Start.Line, r.Start.Column, r.End.Line, r.End.Column}
			change.Replacements = append(change.Replacements, sarifReplacement{deleted, sarifText{r.Text}})
		}
		fix.Changes = append(fix.Changes, change)
	}
	return []sarifFix{fix}
}
