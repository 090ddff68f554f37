package main

import (
	"maps"
	"slices"

	"keda-preflight/matrix"
)

// crdVersions are the API versions of one CRD in one release.
type crdVersions struct {
	// listed has every entry of spec.versions. One that is not served may still be in status.storedVersions.
	listed    []string
	storage   string
	isBundled bool
}

func indexCRDVersions(r release) map[string]crdVersions {
	index := map[string]crdVersions{}
	for i, crd := range slices.Concat(r.crds, r.bundledCRDs) {
		versions := crdVersions{isBundled: i >= len(r.crds)}
		for _, version := range crd.Spec.Versions {
			versions.listed = append(versions.listed, version.Name)
			if version.Storage {
				versions.storage = version.Name
			}
		}
		index[crd.Metadata.Name] = versions
	}
	return index
}

// listStorageMigrations returns a row for each release that removes a version in which objects can be stored.
func listStorageMigrations(p project, releases []release) []matrix.StorageMigration {
	var history []map[string]crdVersions
	var migrations []matrix.StorageMigration
	for i, r := range releases {
		current := indexCRDVersions(r)
		migration := matrix.StorageMigration{Component: p.Component, Version: r.version.WithoutPatch()}
		for _, name := range slices.Sorted(maps.Keys(current)) {
			if !needsMigration(history, name, current[name]) {
				continue
			}
			migration.CRDs = append(migration.CRDs, name)
			// Helm does not upgrade the CRDs that a chart bundles, so they constrain no upgrade path.
			oldest := indexOfOldestCompatible(history, name, current[name])
			if oldest > 0 && !current[name].isBundled && releases[oldest].version.CompareMinor(migration.From) > 0 {
				migration.From = releases[oldest].version.WithoutPatch()
			}
		}
		if len(migration.CRDs) > 0 {
			migration.Source = p.Repository + " CRDs at " + releases[i-1].tag + " and " + r.tag
			migrations = append(migrations, migration)
		}
		history = append(history, current)
	}
	return migrations
}

// needsMigration reports whether next removes a version that was a storage version, or may have been one before the first release.
// It is false if next removes the current storage version, because no migration in the previous release can then help.
func needsMigration(history []map[string]crdVersions, name string, next crdVersions) bool {
	if len(history) == 0 {
		return false
	}
	previous := history[len(history)-1][name]
	return slices.Contains(next.listed, previous.storage) && slices.ContainsFunc(previous.listed, func(version string) bool {
		wasStorage := slices.ContainsFunc(history, func(crds map[string]crdVersions) bool { return crds[name].storage == version })
		return !slices.Contains(next.listed, version) && (wasStorage || slices.Contains(history[0][name].listed, version))
	})
}

// indexOfOldestCompatible returns the index of the release after the last one whose storage version next does not have.
func indexOfOldestCompatible(history []map[string]crdVersions, name string, next crdVersions) int {
	for i, crds := range slices.Backward(history) {
		if versions, exists := crds[name]; exists && !slices.Contains(next.listed, versions.storage) {
			return i + 1
		}
	}
	return 0
}
