// Package api has the checks of the apiVersions that objects and clients use.
package api
