// Package chart has the checks of the Helm charts in a change: rendering, kubeVersion, values and images.
package chart
