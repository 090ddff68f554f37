//go:build !unix

package fix

import "os"

func copyOwner(*os.File, os.FileInfo) {}
