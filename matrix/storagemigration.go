package matrix

import (
	"errors"
	"slices"
)

// StorageMigration is a release of an add-on that removes, from some CRDs, an API version that status.storedVersions can list.
// The API server rejects the update of such a CRD until its objects are migrated.
type StorageMigration struct {
	Component string   `yaml:"component"`
	Version   Version  `yaml:"version"`
	CRDs      []string `yaml:"crds"`
	// From is the oldest release that stores the objects in a version that is retained. It is zero if all known releases do.
	From   Version `yaml:"from,omitempty"`
	Source string  `yaml:"source"`
}

var storageMigrationTable = newTable[StorageMigration]("storage-migrations")

func (s StorageMigration) key() string { return s.Component + " " + s.Version.String() }

func (s StorageMigration) validate() error {
	if s.Component == "" || s.Version.IsZero() || len(s.CRDs) == 0 {
		return errors.New("component, version and crds are required")
	}
	return validateSource(s.Source)
}

// StorageMigrations returns those of every component. AddOns includes them in MigrateCRDs.
func (m *Matrix) StorageMigrations() []StorageMigration { return storageMigrationTable.rows(m) }

// addStorageMigrations modifies the rows of a.Versions.
func (a AddOn) addStorageMigrations(migrations []StorageMigration) {
	for _, migration := range migrations {
		if migration.Component != a.Name {
			continue
		}
		index := slices.IndexFunc(a.Versions, func(row AddOnVersion) bool { return row.Version.CompareMinor(migration.Version) >= 0 })
		if index < 0 {
			continue
		}
		row := &a.Versions[index]
		row.MigrateCRDs = slices.Concat(row.MigrateCRDs, migration.CRDs)
		if migration.From.Compare(row.storageFrom) > 0 {
			row.storageFrom = migration.From
		}
	}
}
