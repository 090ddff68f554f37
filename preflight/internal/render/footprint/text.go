package footprint

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"path"
	"regexp"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// text is a file, a chart or a set of values, with the results of scanning it.
type text struct {
	chunks [][]byte
	digest model.Checksum
	// kinds are the literal values of the fields named kind. hasComputedKind is true if a template action, a variable
	// or a YAML alias sets such a field.
	kinds           map[string]bool
	hasComputedKind bool
	// affectsGraph is true if it may have an owner other than a HelmRelease, or an object whose reach is AllDestinations.
	affectsGraph                  bool
	hasRelease, hasInfrastructure bool
	// joinsTokens is true if a name or a namespace is concatenated without a separator.
	joinsTokens bool
	// computesNames is true if one is derived in any other way, so that it need not consist of tokens.
	computesNames bool
	// hasActions is true for a Go template.
	hasActions bool

	words    parallel.Memo[string, bool]
	tokenize sync.Once
	tokens   map[string]bool
}

// kindField matches YAML and JSON, also inside a quoted string.
var kindField = regexp.MustCompile(`kind[\\"']*:\s*[\\"']*(\w*)(\{\{|\$\{|[&*!])?`)

// joinedName matches a name or a namespace in which an action, a variable or a verb of printf adjoins another or a letter,
// and a Kustomize affix without a separator.
var joinedName = regexp.MustCompile(`name(?:` +
	`(?:space)?"?: *["']?[^"'\n,]*?(?:(?:\w|\}\}?)(?:\{\{|\$\{)|\}\w|printf "[^"]*(?:\w%|%\w\w))` +
	`|Prefix"?: *["']?[\w.-]*\w(?:[^\w.-]|$)|Suffix"?: *["']?\w)`)

// computedName matches a name or a namespace with a substring of a variable, and a namespace from arithmetic or a string function.
var computedName = regexp.MustCompile(`name(?:(?:space)?"?: *["']?[\w.${}-]*\$\{\w+(?:[%#/^,]|:\d)` +
	`|space"?: *["']?[\w.-]*\{\{[^\n}]*[ ({|](?:add|sub|mul|trunc|trim|replace|regex|split|sha|b64|kebab)\w*[ )}])`)

// nameMarkers avoid joinedName and computedName for most files.
var nameMarkers = []string{"{{", "${", "namePrefix", "nameSuffix"}

var (
	// graphKinds and graphMarkers identify owners and what generates their sources.
	graphKinds   = []string{"Application", model.ApplicationSetKind}
	graphMarkers = []string{model.FluxKustomizeGroup + "/v", model.FluxOperatorGroup + "/v", model.FluxExtensionsGroup + "/v"}
	// computedVersions precede a version that an action or a variable sets, in an apiVersion of Argo CD or Flux.
	computedVersions = []string{"argoproj.io/{{", "argoproj.io/${", "fluxcd.io/{{", "fluxcd.io/${", "controlplane.io/{{", "controlplane.io/${"}
)

func (a *Analyzer) scanText(chunks ...[]byte) *text {
	t := &text{chunks: chunks, kinds: map[string]bool{}}
	sum := sha256.New()
	for _, chunk := range chunks {
		sum.Write(chunk)
		t.scanChunk(chunk, a.images)
	}
	t.digest = model.Checksum(sum.Sum(nil))
	// Most charts with a computed kind have the word Application somewhere.
	hasArgoCDGroup := slices.ContainsFunc(chunks, func(chunk []byte) bool { return bytes.Contains(chunk, []byte(model.ArgoCDGroup+"/v")) })
	t.affectsGraph = t.affectsGraph || hasArgoCDGroup && (slices.ContainsFunc(graphKinds, t.mayContain) || t.mayContain(projectKind))
	t.hasInfrastructure = t.hasInfrastructure || slices.ContainsFunc(infrastructureKinds, t.mayContain)
	return t
}

// scanChunk updates the kinds and the flags of t. images are the repository suffixes of the add-ons.
func (t *text) scanChunk(chunk []byte, images []string) {
	for _, match := range kindField.FindAllSubmatch(chunk, -1) {
		t.kinds[string(match[1])] = true
		t.hasComputedKind = t.hasComputedKind || len(match[2]) > 0
	}
	t.affectsGraph = t.affectsGraph || containsAny(chunk, graphMarkers) || containsAny(chunk, toolMarkers) ||
		containsAny(chunk, computedVersions)
	t.hasRelease = t.hasRelease || bytes.Contains(chunk, []byte(model.FluxHelmGroup+"/v"))
	t.hasInfrastructure = t.hasInfrastructure || containsAny(chunk, kedaMarkers) || setsFeatureGates(chunk) ||
		containsImage(chunk, images) || containsSplitImage(chunk, images)
	t.hasActions = t.hasActions || bytes.Contains(chunk, []byte("{{"))
	mayComputeName := containsAny(chunk, nameMarkers)
	t.joinsTokens = t.joinsTokens || mayComputeName && joinedName.Match(chunk)
	t.computesNames = t.computesNames || mayComputeName && computedName.Match(chunk) || splitsReplacement(chunk)
}

// splitsReplacement reports whether a Kustomize replacement may copy a part of a field to a name or a namespace.
func splitsReplacement(chunk []byte) bool {
	return bytes.Contains(chunk, []byte("delimiter")) && bytes.Contains(chunk, []byte("fieldPaths")) &&
		bytes.Contains(chunk, []byte("metadata.name"))
}

func (t *text) mayContain(kind string) bool {
	return t.kinds[kind] || t.hasComputedKind && t.hasWord(kind)
}

// hasWord ignores comments.
func (t *text) hasWord(word string) bool {
	isFound, _ := t.words.Do(word, func() (bool, error) { return t.searchWord(word), nil })
	return isFound
}

func (t *text) searchWord(word string) bool {
	for _, chunk := range t.chunks {
		for start := range findWords(chunk, word) {
			if isComment := bytes.HasPrefix(bytes.TrimSpace(getLinePrefix(chunk, start)), []byte("#")); !isComment {
				return true
			}
		}
	}
	return false
}

// findWords yields the offset of each occurrence of word that no letter or digit adjoins. An escape such as \n is a separator.
func findWords(chunk []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for offset := 0; ; {
			index := bytes.Index(chunk[offset:], []byte(word))
			if index < 0 {
				return
			}
			start := offset + index
			offset = start + len(word)
			startsWord := start == 0 || !isAlphanumeric(chunk[start-1]) || start > 1 && chunk[start-2] == '\\'
			if startsWord && (offset == len(chunk) || !isAlphanumeric(chunk[offset])) && !yield(start) {
				return
			}
		}
	}
}

func isAlphanumeric(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }

// maxLinePrefix bounds the context of a word in JSON, which is one line.
const maxLinePrefix = 120

func getLinePrefix(chunk []byte, offset int) []byte {
	prefix := chunk[max(0, offset-maxLinePrefix):offset]
	return prefix[bytes.LastIndexByte(prefix, '\n')+1:]
}

func containsAny(chunk []byte, markers []string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool { return bytes.Contains(chunk, []byte(marker)) })
}

// containsImage reports whether one of suffixes ends a repository that has a version tag, or is in a field that is named after an image.
func containsImage(chunk []byte, suffixes []string) bool {
	for _, suffix := range suffixes {
		for start := range findWords(chunk, suffix) {
			end := start + len(suffix)
			endsRepository := end == len(chunk) || !bytes.ContainsAny(chunk[end:end+1], "./-_")
			if endsRepository && (isInImageField(chunk, start) || versionTag.Match(chunk[end:min(end+maxLinePrefix, len(chunk))])) {
				return true
			}
		}
	}
	return false
}

// containsSplitImage reports whether one of suffixes has its directory in one field, such as registry, and its base in another.
func containsSplitImage(chunk []byte, suffixes []string) bool {
	if !containsAny(chunk, []string{"egistry", "epository"}) {
		return false
	}
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		directory, base := path.Split(suffix)
		if directory == "" || !containsImage(chunk, []string{base}) {
			return false
		}
		for start := range findWords(chunk, path.Clean(directory)) {
			if containsAny(getLinePrefix(chunk, start), []string{"egistry", "epository", "mage"}) {
				return true
			}
		}
		return false
	})
}

var versionTag = regexp.MustCompile(`^:v?\d+\.\d`)

// isInImageField is also true for a field "name" on a line shortly after the key "image".
func isInImageField(chunk []byte, offset int) bool {
	line, precedingText := getLinePrefix(chunk, offset), chunk[max(0, offset-maxLinePrefix):offset]
	return containsAny(line, []string{"mage", "epository", "newName"}) ||
		bytes.Contains(line, []byte("name:")) && bytes.Contains(precedingText, []byte("mage:\n"))
}
