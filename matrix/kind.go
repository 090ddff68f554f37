package matrix

import (
	"fmt"
	"strings"
)

// Kind is a kind of object in one apiVersion. Its text form is the one that Helm's
// capabilities use, such as "apps/v1/Deployment" or "v1/Service".
type Kind struct {
	APIVersion, Kind string
}

// String gives "apps/v1 Deployment".
func (k Kind) String() string { return k.APIVersion + " " + k.Kind }

// MarshalText writes "apps/v1/Deployment".
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.APIVersion + "/" + k.Kind), nil }

// UnmarshalText reads "apps/v1/Deployment".
func (k *Kind) UnmarshalText(text []byte) error {
	slash := strings.LastIndexByte(string(text), '/')
	if slash <= 0 || slash == len(text)-1 || text[slash+1] < 'A' || text[slash+1] > 'Z' {
		return fmt.Errorf("%q is not an apiVersion and kind: write one such as apps/v1/Deployment", text)
	}
	*k = Kind{APIVersion: string(text[:slash]), Kind: string(text[slash+1:])}
	return nil
}
