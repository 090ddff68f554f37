package config

import (
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/report"
)

func (c *File) addWaiver(node *yaml.Node) error {
	waiver := report.Waiver{Source: fmt.Sprintf("%s:%d", c.yamlFile, node.Line)}
	err := c.readFields(node, map[string]func(*yaml.Node) error{
		"check":   c.storeIn(&waiver.Check, ValidateCheckPattern),
		"subject": c.storeIn(&waiver.Subject),
		"path":    c.storeIn(&waiver.Path),
		"context": c.storeIn(&waiver.Context),
		"reason":  c.storeIn(&waiver.Reason),
		"expires": c.storeIn(&waiver.Expires, validateDate),
		"object":  func(node *yaml.Node) error { return c.readObject(node, &waiver.Object) },
	})
	switch {
	case err != nil:
		return err
	case waiver.Check == "":
		return c.errorAt(node, "this waiver has no check: set check to an ID or a prefix")
	case waiver.Reason == "":
		return c.errorAt(node, "this waiver has no reason: set reason to why the finding is accepted")
	}
	c.Waivers = append(c.Waivers, waiver)
	return nil
}

func (c *File) readObject(node *yaml.Node, object *report.Object) error {
	err := c.readFields(node, map[string]func(*yaml.Node) error{
		"apiVersion": c.storeIn(&object.APIVersion),
		"kind":       c.storeIn(&object.Kind),
		"namespace":  c.storeIn(&object.Namespace),
		"name":       c.storeIn(&object.Name),
	})
	if err == nil && *object == (report.Object{}) {
		return c.errorAt(node, "this object is empty: set its kind, namespace or name, or omit object to waive the whole check")
	}
	return err
}

func validateDate(text string) error {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return fmt.Errorf("%q is not a date: write YYYY-MM-DD", text)
	}
	return nil
}
