package apiserver

import (
	"encoding/json/jsontext"
	"iter"
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
)

// Reason is why a server does not keep a field.
type Reason int

const (
	// Unknown is a field that the kind does not have: it is misspelt, misplaced or outside a CRD's schema.
	Unknown Reason = iota
	// Unsupported is a field of another Kubernetes version.
	Unsupported
	// Gated is a field whose feature gate is off.
	Gated
	// Cleared is a field that the server knows and never stores.
	Cleared
)

// Loss is a field that a server does not keep.
type Loss struct {
	// Path is a JSON pointer.
	Path   string
	Reason Reason
	// Field is the matrix's row, for Unsupported and Gated.
	Field matrix.Field
	// Hint is the field that was probably meant, for Unknown.
	Hint string
	// Rejected marks a field at which a server-side apply fails. The others it drops without complaint.
	Rejected bool
}

// Losses returns the fields of an object that the server does not keep, ordered by path.
func (s Server) Losses(kind Kind, object []byte) []Loss {
	var losses []Loss
	if kind.GoType != nil {
		losses = s.read(object, TypeOf(kind.GoType), nil).losses
	} else {
		losses = s.prune(kind.Schema, jsontree.Decode(object))
	}
	slices.SortFunc(losses, func(a, b Loss) int { return strings.Compare(a.Path, b.Path) })
	return losses
}

// field reads one field of a struct, whose rows in the matrix are history.
func (r *reader) field(parent *Type, history map[string]matrix.Field, name string) {
	t := parent.fields[name].Type
	life, listed := history[name]
	// Outside an init container, a restart policy shares the gate of the restart rules.
	if name == "restartPolicy" && slices.Contains(r.path, "containers") {
		if rules := history["restartPolicyRules"]; rules.KnownOn(r.Version) {
			life.Gate, life.Enabled = rules.Gate, rules.Enabled
		}
	}
	var loss Loss
	switch {
	case !listed && t == nil:
		loss = Loss{Reason: Unknown, Hint: closest(name, maps.Keys(parent.fields))}
	case listed && !life.KnownOn(r.Version):
		loss, t = Loss{Reason: Unsupported, Field: life}, nil
	case life.GatedOn(r.Version) && gatesApply(r.path):
		loss = Loss{Reason: Gated, Field: life}
		if life.KeptValue != "" && r.peekKind() == jsontext.KindString {
			if r.readToken().String() != life.KeptValue {
				r.lose(loss)
			}
			return
		}
	case name == "clusterName" && parent.name == "meta.ObjectMeta":
		loss = Loss{Reason: Cleared}
	default:
		r.value(t)
		return
	}
	r.lose(loss)
	// What is inside a lost field may be rejected, but is not lost again.
	lost := len(r.losses)
	r.value(t)
	r.losses = r.losses[:lost]
}

func (r *reader) lose(loss Loss) {
	loss.Path, loss.Rejected = jsontree.Join("", r.path...), loss.Reason <= Unsupported && !r.inUnion
	if r.losses = append(r.losses, loss); loss.Rejected {
		problem := Problem{Kind: UnknownField}
		if loss.Field.Removed.IsZero() && !loss.Field.Introduced.IsZero() {
			problem.Introduced = loss.Field.Introduced
		}
		r.report(problem)
	}
}

// gatesApply is false in the template of a claim or of a job: a server asks no gate about
// such a template, but only about the object that is made from it. Pod templates are not exempt.
func gatesApply(field []string) bool {
	parent := jsontree.Join("", field[:len(field)-1]...)
	return parent != "/spec/jobTemplate/spec" && !strings.Contains(parent, "/volumeClaimTemplate")
}

// closest returns the name that differs from a misspelt one only in case or in a few adjacent letters.
func closest(misspelt string, names iter.Seq[string]) string {
	best, fewest := "", min(3, (len(misspelt)+1)/2)
	for _, name := range slices.Sorted(names) {
		if letters := differingLetters(strings.ToLower(misspelt), strings.ToLower(name)); letters < fewest {
			best, fewest = name, letters
		}
	}
	return best
}

func differingLetters(a, b string) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b))
}
