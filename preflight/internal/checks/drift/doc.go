// Package drift has the checks of whether Argo CD or Flux will report an applied object as permanently out of sync.
package drift
