package charts

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"helm.sh/helm/v3/pkg/chart/loader"

	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/textfile"
)

// parsedFiles are the files that Helm's loader parses as YAML, with no limit on alias expansion.
var parsedFiles = []string{"values.yaml", "Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"}

// countAliases charges budget for the YAML aliases in a chart directory or archive and its subcharts. name is empty for the root chart.
// Helm's loader reports all other errors.
func countAliases(budget *manifest.Budget, onDisk, name string) (err error) {
	if data, err := readRegularFile(onDisk); err == nil {
		return countFileAliases(budget, newDecompressionBudget(), name, data)
	}
	for _, file := range parsedFiles {
		data, _ := readRegularFile(filepath.Join(onDisk, file))
		err = cmp.Or(err, countFileAliases(budget, nil, path.Join(name, file), data))
	}
	subcharts, _ := os.ReadDir(filepath.Join(onDisk, "charts"))
	for _, subchart := range subcharts {
		if err == nil {
			err = countAliases(budget, filepath.Join(onDisk, "charts", subchart.Name()), path.Join(name, "charts", subchart.Name()))
		}
	}
	return err
}

func readRegularFile(file string) ([]byte, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrInvalid
	}
	return textfile.ReadBytes(file, nil)
}

// newDecompressionBudget returns the limit that an archive shares with the archives nested in it.
func newDecompressionBudget() *loader.BudgetedReader {
	return loader.NewBudgetedReader(loader.MaxDecompressedChartSize, loader.MaxChartTarEntryCount)
}

func countFileAliases(budget *manifest.Budget, decompressed *loader.BudgetedReader, name string, data []byte) error {
	if slices.Contains(parsedFiles, path.Base(name)) {
		return budget.Admit(data, name)
	}
	if name != "" && (path.Ext(name) != ".tgz" || path.Base(path.Dir(name)) != "charts") {
		return nil
	}
	files, _ := loader.LoadArchiveFilesWithBudget(bytes.NewReader(data), decompressed)
	for _, file := range files {
		if err := countFileAliases(budget, decompressed, path.Join(name, file.Name), file.Data); err != nil {
			return err
		}
	}
	return nil
}
