package redact

import "testing"

func TestURLCredentialsAreRemoved(t *testing.T) {
	for message, want := range map[string]string{
		`get "https://me:pw@127.0.0.1/x?sig=abc": EOF`: `get "https://127.0.0.1/x": EOF`,
		`get "/x?sig=abc": stopped`:                    `get "/x": stopped`,
		`https://me:p@w@127.0.0.1/x`:                   `https://127.0.0.1/x`,
		`https://me:pw/rest@127.0.0.1/x`:               `https://127.0.0.1/x`,
		`oci://127.0.0.1:5000/x@sha256:ab`:             `oci://127.0.0.1:5000/x@sha256:ab`,
		`oci://[::1]:5000/x@sha256:ab`:                 `oci://[::1]:5000/x@sha256:ab`,
	} {
		if got := URLCredentials(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
