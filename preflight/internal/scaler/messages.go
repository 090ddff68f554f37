package scaler

import (
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

// pair is the parameters of a template that has two fragments.
type pair struct{ First, Second message.Message }

var (
	identityKey  = message.Fixed("the authentication's podIdentity.provider")
	parameterKey = message.Define[string]("the authentication's parameter {{.}}")
	variableOf   = message.Define[string]("the variable that {{.}} names")
)

// describeKey returns the name of a key in a finding.
func describeKey(key string) message.Message {
	switch {
	case key == Identity:
		return identityKey
	case key == Modifiers:
		return message.Verbatim("scalingModifiers")
	case key == MetricType:
		return message.Verbatim("metricType")
	case strings.HasPrefix(key, Auth):
		return parameterKey.With(nameOf(key))
	case strings.HasPrefix(key, Env):
		return variableOf.With(variableKey(key))
	}
	return message.Verbatim(key)
}

// The templates of Problem.Description.
var (
	wrongSource       = message.Define[pair]("specifies {{.First}} through {{.Second}}")
	misspelledKey     = message.Define[pair]("misspells {{.First}} as {{.Second}}")
	noPodIdentity     = message.Fixed("has no pod identity")
	emptyVariable     = message.Define[string]("sets {{.}} to a variable that is empty or not in the container")
	emptyKey          = message.Define[message.Message]("leaves {{.}} empty")
	missingKey        = message.Define[message.Message]("does not set {{.}}")
	setsKey           = message.Define[message.Message]("sets {{.}}")
	setsKeyTo         = message.Define[pair]("sets {{.First}} to {{.Second}}")
	setsBothKeys      = message.Define[pair]("sets both {{.First}} and {{.Second}}")
	usesDefault       = message.Define[message.Message]("leaves {{.}} at its default")
	dependsOnBehavior = message.Fixed("relies on behavior that changes")
	otherValues       = message.Define[string]("something other than {{.}}")
	withExample       = message.Define[pair]("{{.First}}, such as {{.Second}}")
)

// The templates of Problem.Condition.
var (
	identityAbsent  = message.Fixed("there is no pod identity")
	identityDiffers = message.Define[string]("the pod identity is not {{.}}")
	keyIsUnset      = message.Define[message.Message]("{{.}} is not set")
	keyIsSet        = message.Define[message.Message]("{{.}} is set")
	keyDiffers      = message.Define[pair]("{{.First}} is not {{.Second}}")
	keyEquals       = message.Define[pair]("{{.First}} is {{.Second}}")
)

// The templates of Problem.Effect.
var (
	unknownSetting    = message.Fixed("has no such setting, and ignores it")
	removedSetting    = message.Fixed("no longer reads that")
	laterSetting      = message.Define[matrix.Version]("ignores that: the setting is new in KEDA {{.}}")
	readsOtherKey     = message.Define[pair]("{{.First}}; it reads {{.Second}}")
	changesDefault    = message.Define[pair]("changes that from {{.First}} to {{.Second}}")
	changesPrecedence = message.Fixed("changes which of them takes precedence")
	startsReading     = message.Fixed("starts to read that key, which had no effect")
)

// The templates of Problem.Fix.
var (
	removeKey       = message.Define[message.Message]("remove {{.}}")
	setKey          = message.Define[pair]("set {{.First}}{{if set .Second}} to {{.Second}}{{end}}")
	renameKey       = message.Define[pair]("rename {{.First}} to {{.Second}}")
	replaceVariable = message.Define[pair]("replace {{.First}} with {{.Second}}, set to the variable's value")
	moveValue       = message.Define[pair]("move the value of {{.First}} to {{.Second}}")
	correctKey      = message.Define[message.Message]("correct {{.}}")
	upgradeKEDA     = message.Define[matrix.Version]("upgrade KEDA to {{.}} or later")
)

func (e Edit) describe() message.Message {
	from, to := Written(e.From), Written(e.To)
	isVariable := strings.HasPrefix(e.From, Env)
	switch {
	case e.To == "":
		return removeKey.With(describeKey(from))
	case e.From == "":
		return setKey.With(pair{describeKey(e.To), e.expected})
	case strings.HasPrefix(from, Metadata) && strings.HasPrefix(to, Metadata) && isVariable == strings.HasPrefix(e.To, Env):
		return renameKey.With(pair{describeKey(from), message.Verbatim(nameOf(to))})
	case isVariable:
		return replaceVariable.With(pair{describeKey(from), describeKey(to)})
	}
	return moveValue.With(pair{describeKey(e.From), describeKey(e.To)})
}

func (e Edit) String() string { return e.describe().String() }
