package policy

import (
	"path"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	corelisters "k8s.io/client-go/listers/core/v1"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// attributes describes a request to the API server's matcher. It computes the objects only when a selector reads them.
type attributes struct {
	admission.Attributes
	request    *request
	interfaces admission.ObjectInterfaces
}

func newAttributes(r *request) attributes {
	object := r.write.Object
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	resource, _ := meta.UnsafeGuessKindToResource(kind) // Offline, a custom kind has no CRD that names its resource.
	if known, isKnown := r.pass.ResourceOf(object.APIVersion, object.Kind); isKnown {
		resource.Resource = known.Name
	}
	operation, namespace := admission.Create, object.Namespace
	if r.isUpdate() {
		operation = admission.Update
	}
	if object.Is("", "Namespace") {
		namespace = object.Name
	}
	record := admission.NewAttributesRecord(nil, nil, kind, namespace, object.Name, resource, "", operation, nil, false, nil)
	mapper := equivalentResources{r, kind.GroupKind()}
	return attributes{record, r, &admission.RuntimeObjectInterfaces{EquivalentResourceMapper: mapper}}
}

func (a attributes) GetObject() runtime.Object {
	object, _ := a.request.getObject()
	return &unstructured.Unstructured{Object: object}
}

func (a attributes) GetOldObject() runtime.Object {
	if a.GetOperation() != admission.Update {
		return nil
	}
	return &metav1.PartialObjectMetadata{ObjectMeta: apply.MetadataOf(a.request.write.Live.Value)}
}

// equivalentResources lists the served versions of one kind.
type equivalentResources struct {
	request *request
	kind    schema.GroupKind
}

func (e equivalentResources) EquivalentResourcesFor(resource schema.GroupVersionResource, _ string) []schema.GroupVersionResource {
	var equivalents []schema.GroupVersionResource
	p := e.request.pass
	for _, served := range []model.Discovery{p.Cluster.Discovery, {Served: p.Change().Defined}} {
		for apiVersion := range served.Served {
			if model.GroupOf(apiVersion) != e.kind.Group {
				continue
			}
			if _, hasKind := served.Resource(apiVersion, e.kind.Kind); hasKind {
				equivalents = append(equivalents, resource.GroupResource().WithVersion(path.Base(apiVersion)))
			}
		}
	}
	return equivalents
}

func (e equivalentResources) KindFor(resource schema.GroupVersionResource, _ string) schema.GroupVersionKind {
	return e.kind.WithVersion(resource.Version)
}

// namespaceLister implements only Get, which is all that the matcher calls.
type namespaceLister struct {
	corelisters.NamespaceLister
	state *clusterState
}

func (l namespaceLister) Get(name string) (*corev1.Namespace, error) {
	return l.state.getNamespace(name).Value, nil
}

// criteria gives the matcher selectors without the requirements on labels whose values are not known.
type criteria struct {
	resources  admissionv1.MatchResources
	attributes attributes
	// isUncertain is set if a requirement was omitted.
	isUncertain bool
}

func (c *criteria) GetMatchResources() admissionv1.MatchResources { return c.resources }

func (c *criteria) GetParsedNamespaceSelector() (labels.Selector, error) {
	return c.parseSelector(c.resources.NamespaceSelector, func(key string) bool {
		namespace := c.attributes.request.getNamespace(c.attributes.GetNamespace())
		isRead := namespace.Complete || key == corev1.LabelMetadataName || c.attributes.request.write.Object.Is("", "Namespace")
		return isRead && !placeholder.In(namespace.Value.Labels[key])
	})
}

func (c *criteria) GetParsedObjectSelector() (labels.Selector, error) {
	return c.parseSelector(c.resources.ObjectSelector, func(key string) bool {
		object, _ := c.attributes.request.getObject()
		value, _ := jsontree.Map(object, "metadata", "labels")[key].(string)
		return !placeholder.In(value)
	})
}

// parseSelector applies the server's default, with which a nil selector matches everything.
func (c *criteria) parseSelector(selector *metav1.LabelSelector, isKnown func(key string) bool) (labels.Selector, error) {
	known := labels.Everything()
	if selector == nil {
		return known, nil
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, err
	}
	requirements, _ := parsed.Requirements()
	for _, requirement := range requirements {
		if isKnown(requirement.Key()) && !placeholder.In(requirement.String()) {
			known = known.Add(requirement)
		} else {
			c.isUncertain = true
		}
	}
	return known, nil
}

// match is the result of matching a request. kind and resource are those that the server converts the request to.
type match struct {
	isMatch, isUncertain bool
	resource             schema.GroupVersionResource
	kind                 schema.GroupVersionKind
}

func matchResources(a attributes, resources *admissionv1.MatchResources) match {
	c := &criteria{attributes: a}
	if resources != nil {
		c.resources = *resources
	}
	if c.resources.MatchPolicy == nil {
		c.resources.MatchPolicy = new(admissionv1.Equivalent)
	}
	matcher := matching.NewMatcher(namespaceLister{state: a.request.clusterState}, nil)
	isMatch, resource, kind, err := matcher.Matches(a, a.interfaces, c)
	if err != nil {
		return match{isMatch: true, isUncertain: true, resource: a.GetResource(), kind: a.GetKind()}
	}
	return match{isMatch, c.isUncertain, resource, kind}
}
