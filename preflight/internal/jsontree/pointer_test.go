package jsontree

import "testing"

func TestPointerAndField(t *testing.T) {
	for field, pointer := range map[string]string{
		"spec.ports[0].port":                "/spec/ports/0/port",
		"metadata.labels[example.com/tier]": "/metadata/labels/example.com~1tier",
	} {
		if Pointer(field) != pointer || Field(pointer) != field {
			t.Errorf("%s and %s become %s and %s", field, pointer, Pointer(field), Field(pointer))
		}
	}
}

func TestLookupDistinguishesNullFromAbsent(t *testing.T) {
	object := Decode([]byte(`{"a/b":[{"~1":null}]}`))
	pointer := Join(Item(Join("", "a/b"), 0), "~1")
	if _, found := Lookup(object, pointer); !found {
		t.Errorf("%s was not found", pointer)
	}
	Remove(object, pointer)
	for _, absent := range []string{pointer, "/a~1b/1", "/a~1b/-1", "/a~1b/x", "/a/b"} {
		if value, found := Lookup(object, absent); found {
			t.Errorf("%s is %v", absent, value)
		}
	}
}
