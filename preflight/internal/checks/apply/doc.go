// Package apply has the checks of whether the tool and the API server can apply each object, and of what that deletes.
package apply
