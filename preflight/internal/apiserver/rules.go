package apiserver

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// rulesOfKind holds the most frequently violated rules between fields. They follow the Validate functions of k8s.io/kubernetes.
var rulesOfKind = map[[2]string]func(*ruleChecker, []byte){
	{"", "Pod"}:                                func(c *ruleChecker, object []byte) { c.pod("/spec", specOf[corev1.PodSpec](object), nil) },
	{"", "ConfigMap"}:                          (*ruleChecker).dataSize,
	{"", "Secret"}:                             (*ruleChecker).dataSize,
	{"", "Service"}:                            (*ruleChecker).service,
	{"apps", "Deployment"}:                     (*ruleChecker).controller,
	{"apps", "StatefulSet"}:                    (*ruleChecker).controller,
	{"apps", "DaemonSet"}:                      (*ruleChecker).controller,
	{"apps", "ReplicaSet"}:                     (*ruleChecker).controller,
	{"autoscaling", "HorizontalPodAutoscaler"}: (*ruleChecker).autoscaler,
	{"batch", "Job"}:                           (*ruleChecker).job,
	{"batch", "CronJob"}:                       (*ruleChecker).cronJob,
}

// HasRules reports whether FindViolations has a rule or a required field for a kind.
func HasRules(ref model.Ref) bool {
	return rulesOfKind[[2]string{ref.Group(), ref.Kind}] != nil || hasRequirements(ref)
}

// FindViolations validates what remains of an object after unknown fields are pruned. The object's types must be valid.
// Unless isWhole, the object may be a patch, and a field that the merge could add is not required.
// old is the object that it replaces, or nil.
func (s Server) FindViolations(ref model.Ref, object, old []byte, isWhole bool) []Problem {
	c := &ruleChecker{server: s, ref: ref, old: old, isWhole: isWhole}
	if rules := rulesOfKind[[2]string{ref.Group(), ref.Kind}]; rules != nil {
		rules(c, object)
	}
	problems := append(c.problems, s.checkRequirements(ref, object, isWhole)...)
	if len(problems) == 0 || old == nil {
		return problems
	}
	// A server usually tolerates in an update what the stored object already has.
	tolerated := s.FindViolations(ref, old, nil, true)
	return slices.DeleteFunc(problems, func(problem Problem) bool { return slices.Contains(tolerated, problem) })
}

// ruleChecker applies rulesOfKind to one object.
type ruleChecker struct {
	server   Server
	ref      model.Ref
	old      []byte
	isWhole  bool
	problems []Problem
}

func specOf[T any](object []byte) *T {
	return &jsontree.DecodeAs[struct {
		Spec T `json:"spec"`
	}](object).Spec
}

// fieldPath is a path in an object. Its JSON pointer is built only for a problem.
type fieldPath struct {
	parent *fieldPath
	name   string
	index  int
}

func (a *fieldPath) item(list string, index int) *fieldPath { return &fieldPath{a, list, index} }

func (a *fieldPath) pointer() string {
	if a.parent == nil {
		return a.name
	}
	return a.parent.pointer() + "/" + a.name + "/" + strconv.Itoa(a.index)
}

func (c *ruleChecker) reportIf(isBroken bool, parent *fieldPath, field string, description message.Message) {
	if !isBroken {
		return
	}
	problem := Problem{Path: strings.TrimSuffix(parent.pointer()+"/"+field, "/"), Description: description}
	if description == required {
		problem.Kind = MissingField
	}
	c.problems = append(c.problems, problem)
}

func (c *ruleChecker) oneOf(parent *fieldPath, field, value string, allowed ...string) {
	if value != "" && !slices.Contains(allowed, value) {
		c.reportIf(true, parent, field, notInEnum.With(strings.Join(allowed, " or ")))
	}
}

// uniqueName validates an item's name, and compares it with the names in seen.
func (c *ruleChecker) uniqueName(parent *fieldPath, name string, seen *[]string) {
	c.reportIf(!isPlainName(name), parent, "name", notDNSLabel)
	c.reportIf(name != "" && slices.Contains(*seen, name), parent, "name", duplicateValue)
	*seen = append(*seen, name)
}

func (c *ruleChecker) portNumber(parent *fieldPath, field string, port int32) {
	c.reportIf(port < 1 || port > 65535, parent, field, portOutOfRange)
}

func (c *ruleChecker) portName(parent *fieldPath, field, name string) {
	c.reportIf(len(validation.IsValidPortName(name)) > 0, parent, field, notPortName)
}

func (c *ruleChecker) port(parent *fieldPath, field string, port intstr.IntOrString) {
	if port.Type == intstr.String {
		c.portName(parent, field, port.StrVal)
	} else if port.IntVal != 0 || c.isWhole {
		c.portNumber(parent, field, port.IntVal)
	}
}

func (c *ruleChecker) controller(object []byte) {
	spec := specOf[struct {
		Selector             *metav1.LabelSelector          `json:"selector"`
		Template             corev1.PodTemplateSpec         `json:"template"`
		Strategy             appsv1.DeploymentStrategy      `json:"strategy"`
		VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates"`
	}](object)
	root := &fieldPath{name: "/spec"}
	if c.describesAll(&spec.Template.Spec) && !matchesPodLabels(spec.Selector, spec.Template.Labels) && !placeholder.In(object) {
		c.reportIf(true, root, "template/metadata/labels", selectorMismatch)
	}
	c.oneOf(root, "template/spec/restartPolicy", string(spec.Template.Spec.RestartPolicy), "Always")
	if rolling := spec.Strategy.RollingUpdate; rolling != nil && c.ref.Kind == "Deployment" {
		isNone := func(n *intstr.IntOrString) bool { return n != nil && strings.TrimSuffix(n.String(), "%") == "0" }
		c.reportIf(spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType, root, "strategy/rollingUpdate", forbiddenWithRecreate)
		c.reportIf(isNone(rolling.MaxSurge) && isNone(rolling.MaxUnavailable), root, "strategy/rollingUpdate/maxUnavailable", zeroWithoutSurge)
	}
	var claims []string
	for _, claim := range spec.VolumeClaimTemplates {
		claims = append(claims, claim.Name)
	}
	c.pod("/spec/template/spec", &spec.Template.Spec, claims)
}

// matchesPodLabels evaluates the selectors that Validate does not: one with expressions, and any for a pod without labels.
func matchesPodLabels(selector *metav1.LabelSelector, podLabels labels.Set) bool {
	if selector == nil || len(podLabels) > 0 && len(selector.MatchExpressions) == 0 {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err != nil || parsed.Matches(podLabels) // required.yaml reports an incomplete expression.
}

// ScaleTargetVersionPath is the field of an HPA that an update need not correct unless it changes the target.
const ScaleTargetVersionPath = "/spec/scaleTargetRef/apiVersion"

func (c *ruleChecker) autoscaler(object []byte) {
	spec := specOf[struct {
		Target      autoscalingv1.CrossVersionObjectReference `json:"scaleTargetRef"`
		MinReplicas int32                                     `json:"minReplicas"`
		MaxReplicas int32                                     `json:"maxReplicas"`
	}](object)
	c.reportIf(spec.MaxReplicas > 0 && spec.MaxReplicas < spec.MinReplicas, &fieldPath{name: "/spec"}, "maxReplicas", belowMinReplicas)
	target := spec.Target
	needsGroup := target.Kind != "" && target.Kind != "ReplicationController" && c.server.Behaves("HPATargetGroupValidation")
	c.reportIf(needsGroup && !strings.Contains(target.APIVersion, "/"), &fieldPath{name: ScaleTargetVersionPath}, "", needsAPIGroup)
}

// dataSize counts the values of a ConfigMap or a Secret, as they are once decoded.
func (c *ruleChecker) dataSize(object []byte) {
	if len(object) <= corev1.MaxSecretSize || IsTooLarge(object) {
		return
	}
	fields, sizes, total := jsontree.Decode(object), map[string]int{}, 0
	for _, name := range []string{"data", "binaryData", "stringData"} {
		for key, value := range jsontree.Map(fields, name) {
			text, _ := value.(string)
			if sizes[key] = len(text); name == "binaryData" || name == "data" && c.ref.Kind == "Secret" {
				decoded, _ := base64.StdEncoding.DecodeString(text) // Validate reports what does not decode.
				sizes[key] = len(decoded)
			}
		}
	}
	for _, size := range sizes {
		total += size
	}
	c.reportIf(total > corev1.MaxSecretSize, &fieldPath{}, "data", dataTooLarge.With(corev1.MaxSecretSize))
}

type jobSpec struct {
	ManualSelector bool                   `json:"manualSelector"`
	Template       corev1.PodTemplateSpec `json:"template"`
}

func (c *ruleChecker) job(object []byte) {
	spec := specOf[jobSpec](object)
	c.reportIf(len(c.ref.Name) > validation.DNS1123LabelMaxLength && !spec.ManualSelector, &fieldPath{name: "/spec/template"}, "labels",
		jobNameTooLong)
	c.jobPod("/spec/template/spec", &spec.Template.Spec)
}

func (c *ruleChecker) cronJob(object []byte) {
	spec := specOf[struct {
		Schedule    string `json:"schedule"`
		JobTemplate struct {
			Spec jobSpec `json:"spec"`
		} `json:"jobTemplate"`
	}](object)
	if spec.Schedule != "" && !strings.Contains(spec.Schedule, "TZ") {
		_, err := cron.ParseStandard(spec.Schedule)
		c.reportIf(err != nil, &fieldPath{name: "/spec"}, "schedule", notCronSchedule)
	}
	c.jobPod("/spec/jobTemplate/spec/template/spec", &spec.JobTemplate.Spec.Template.Spec)
}

func (c *ruleChecker) jobPod(pointer string, pod *corev1.PodSpec) {
	isAllowed := pod.RestartPolicy == corev1.RestartPolicyNever || pod.RestartPolicy == corev1.RestartPolicyOnFailure
	c.reportIf(!isAllowed && (pod.RestartPolicy != "" || c.describesAll(pod)), &fieldPath{name: pointer}, "restartPolicy", notJobRestartPolicy)
	c.pod(pointer, pod, nil)
}
