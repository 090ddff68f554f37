package apply

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"keda-preflight/preflight/internal/collect/extract/inventory"
)

// Conflict is a field that a server-side apply changes and another manager owns.
type Conflict struct {
	// Field is in the server's notation, such as .spec.replicas.
	Manager, Field string
	// Undecided marks a field whose live value a snapshot does not contain.
	Undecided bool
}

// Conflicts returns what stops a server-side apply that does not force.
func (w Write) Conflicts() ([]Conflict, error) {
	if w.Method != ServerSide || w.Force || !w.Updates() || !w.isShared() {
		return nil, nil
	}
	conflicts, err := w.conflicts(w.desired())
	if err != nil || !w.Redacted() {
		return conflicts, err
	}
	certain, err := w.conflicts(inventory.Redact(w.Object.Ref, w.desired()))
	for i, conflict := range conflicts {
		conflicts[i].Undecided = !slices.Contains(certain, conflict)
	}
	// The server lets kubectl take over what its last-applied annotation holds, and a snapshot lacks that.
	return slices.DeleteFunc(conflicts, func(c Conflict) bool { return w.Manager == "kubectl" && c.Manager == kubectlClientSide }), err
}

// isShared reports whether anyone else may own a field, which avoids the merge for most objects.
func (w Write) isShared() bool {
	entries := MetadataOf(w.Live.Value).ManagedFields
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager != w.Manager || entry.Operation != metav1.ManagedFieldsOperationApply
	})
}

var quotedManager = regexp.MustCompile(`^conflict with "([^"]*)"`)

func (w Write) conflicts(desired map[string]any) ([]Conflict, error) {
	_, err := w.merge(desired, false)
	status, rejected := errors.AsType[*apierrors.StatusError](err)
	if !rejected || !apierrors.IsConflict(err) {
		return nil, err
	}
	var conflicts []Conflict
	for _, cause := range status.ErrStatus.Details.Causes {
		if manager := quotedManager.FindStringSubmatch(cause.Message); manager != nil {
			conflicts = append(conflicts, Conflict{Manager: manager[1], Field: cause.Field})
		}
	}
	slices.SortFunc(conflicts, func(a, b Conflict) int { return strings.Compare(a.Manager+a.Field, b.Manager+b.Field) })
	return conflicts, nil
}

// TakesOverOwnFields reports whether Helm first moves the fields that it wrote client-side to its server-side self.
func (w Write) TakesOverOwnFields() bool {
	return w.Method == ServerSide && w.InManifest() && (w.plan.Release == nil || !w.plan.Release.ServerSide)
}

// merge runs the server's own field manager on the live object.
func (w Write) merge(desired map[string]any, force bool) (map[string]any, error) {
	converter, err := w.kind().TypeConverter()
	if err != nil {
		return nil, err
	}
	kind := w.kind().GroupVersionKind
	manager, err := managedfields.NewDefaultCRDFieldManager(converter, identityConverter{},
		unstructuredscheme.NewUnstructuredDefaulter(), unstructuredscheme.NewUnstructuredCreator(), kind, kind.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	live := &unstructured.Unstructured{Object: w.DecodeLive()}
	live.SetGroupVersionKind(kind)
	// No apply changes the status, and a newer server may have put there what these types lack.
	delete(live.Object, "status")
	delete(desired, "status")
	if w.TakesOverOwnFields() {
		if err := csaupgrade.UpgradeManagedFields(live, sets.New(w.Manager), w.Manager); err != nil {
			return nil, err
		}
	}
	merged, err := manager.Apply(live, &unstructured.Unstructured{Object: desired}, w.Manager, force)
	if err != nil {
		return nil, err
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(merged)
}

// FindDuplicateKeys returns the errors in a list's keys that only a server-side apply rejects,
// such as two environment variables of one name.
func (w Write) FindDuplicateKeys() typed.ValidationErrors {
	if w.Method != ServerSide || !w.kind().InClientGo {
		return nil
	}
	converter, _ := w.kind().TypeConverter() // Only a CRD's schema can fail.
	_, err := converter.ObjectToTyped(&unstructured.Unstructured{Object: w.Object.Map()})
	validationErrors, _ := errors.AsType[typed.ValidationErrors](err)
	return slices.DeleteFunc(validationErrors, func(validationError typed.ValidationError) bool {
		return !strings.Contains(validationError.ErrorMessage, "duplicate entries")
	})
}

// identityConverter takes a field to have one path in all versions of its kind.
type identityConverter struct{ runtime.ObjectConvertor }

func (identityConverter) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}
