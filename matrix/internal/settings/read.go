package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"keda-preflight/matrix"
)

// The kinds of setting, beside each program's name for its flags.
const (
	featureGate     = "feature-gate"
	kubeadmGate     = "kubeadm-feature-gate"
	admissionPlugin = "admission-plugin"
)

var programs = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"}

func (t *tree) settings() (map[setting]bool, error) {
	found := map[setting]bool{}
	for _, program := range programs {
		linked, err := t.listLinkedPackages(kubernetesModule + "/cmd/" + program)
		if err != nil {
			return nil, err
		}
		for _, name := range t.calls.flags(linked[0]) {
			found[setting{program, name}] = true
		}
		for _, p := range linked {
			t.readGates(p, featureGate, found)
			if name := p.constants["PluginName"]; name != "" && program == "kube-apiserver" && strings.Contains(p.path, "/admission/") {
				found[setting{admissionPlugin, name}] = true
			}
		}
	}
	kubeadm, err := t.load(kubernetesModule + "/cmd/kubeadm/app/features")
	if err != nil {
		return nil, err
	}
	t.readGates(kubeadm, kubeadmGate, found)
	applyCorrections(t.version, found)
	return found, nil
}

var gateList = regexp.MustCompile(`^map\[(\w+\.)?Feature\](\w+\.)?(FeatureSpec|VersionedSpecs)$|^FeatureList$`)

// readGates records each gate, and whether each of its two values may be given.
func (t *tree) readGates(p *goPackage, kind string, found map[setting]bool) {
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			list, ok := node.(*ast.CompositeLit)
			if !ok || list.Type == nil || !gateList.MatchString(types.ExprString(list.Type)) {
				continue
			}
			for _, element := range list.Elts {
				entry := element.(*ast.KeyValueExpr)
				name := t.evaluateString(p, file, entry.Key)
				isDefault, locked := t.gateSpec(entry.Value)
				if name != "" {
					found[setting{kind, name}] = true
					// A gate may be declared twice, and a lock in either declaration applies.
					for _, value := range []bool{true, false} {
						given := setting{kind, fmt.Sprint(name, "=", value)}
						accepted, known := found[given]
						found[given] = (accepted || !known) && (value == isDefault || !locked || kind == kubeadmGate)
					}
				}
			}
		}
	}
}

// gateSpec reads one specification, or the last of a list that applies to the tree's version.
func (t *tree) gateSpec(specs ast.Expr) (isDefault, locked bool) {
	for node := range ast.Preorder(specs) {
		spec, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		fields := map[string]string{}
		for _, element := range spec.Elts {
			if field, ok := element.(*ast.KeyValueExpr); ok {
				value := types.ExprString(field.Value)
				if call, ok := field.Value.(*ast.CallExpr); ok && len(call.Args) == 1 {
					value = parseLiteral(call.Args[0])
				}
				fields[types.ExprString(field.Key)] = value
			}
		}
		since, _ := matrix.ParseVersion(fields["Version"]) // A specification without one always applies.
		if fields["Default"] != "" && since.CompareMinor(t.version) <= 0 {
			isDefault, locked = fields["Default"] == "true", fields["LockToDefault"] == "true"
		}
	}
	return isDefault, locked
}
