// Package release has the checks of the Helm releases that are installed on a cluster.
package release
