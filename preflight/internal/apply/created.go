package apply

import (
	"regexp"
	"strings"
)

// CreatedObjects has the objects that a change creates, for which a dry run of another may be waiting.
type CreatedObjects map[[2]string]bool

// IndexCreatedObjects returns the objects that the writes create.
func IndexCreatedObjects(writes []Write) CreatedObjects {
	created := CreatedObjects{}
	for _, write := range writes {
		if object := write.Object; write.Method != Skip && write.Live.Value == nil && !strings.HasSuffix(object.Kind, "Binding") {
			created[createdKey(object.Kind, object.Name)] = true
		}
	}
	return created
}

var objectNotFound = regexp.MustCompile(`(\w+)[\w.]* (?:"([^"]+)" not found|with name (\S+) was found)`)

// Explains reports whether a rejection is for the lack of a service account, role, class or namespace that the change creates.
func (c CreatedObjects) Explains(rejection string) bool {
	missing := objectNotFound.FindStringSubmatch(rejection)
	return missing != nil && c[createdKey(missing[1], missing[2]+missing[3])] && !strings.Contains(rejection, "failed calling webhook")
}

// createdKey takes a kind or a resource. A server may blame a missing role on the binding's resource.
func createdKey(kind, name string) [2]string {
	kind = strings.TrimRight(strings.ToLower(kind), "s")
	if strings.Contains(kind, "role") {
		kind = "role"
	}
	return [2]string{kind, name}
}
