package charts

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/repo"

	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch/download"
)

// withAccessTo returns the source with the credentials and TLS files for one request to target.
// An index can name any host, which gets no password unless its repository was added with `helm repo add --pass-credentials`.
func (s Source) withAccessTo(target *url.URL) Source {
	saved := s.findSavedRepository()
	s.CAFile, s.CertFile, s.KeyFile = cmp.Or(s.CAFile, saved.CAFile), cmp.Or(s.CertFile, saved.CertFile), cmp.Or(s.KeyFile, saved.KeyFile)
	s.InsecureSkipTLSVerify = s.InsecureSkipTLSVerify || saved.InsecureSkipTLSverify
	if s.Username == "" {
		s.Username, s.Password = saved.Username, saved.Password
	}
	origin, err := url.Parse(cmp.Or(saved.URL, s.Repo, s.Ref))
	if !saved.PassCredentialsAll && (err != nil || !download.MayShareCredentials(origin, target)) {
		s.Username, s.Password = "", ""
	}
	return s
}

// findSavedRepository returns what `helm repo add` saved for s.Repo, for repo/name, or for the repository above an archive's URL.
func (s Source) findSavedRepository() repo.Entry {
	saved, err := repo.LoadFile(cli.New().RepositoryConfig)
	if err != nil {
		return repo.Entry{}
	}
	for _, entry := range saved.Repositories {
		if entry == nil || entry.URL == "" {
			continue
		}
		address := strings.TrimSuffix(entry.URL, "/")
		namesEntry := strings.HasPrefix(s.Ref, entry.Name+"/") || strings.HasPrefix(s.Ref, address+"/")
		if strings.TrimSuffix(s.Repo, "/") == address || s.Repo == "" && namesEntry {
			return *entry
		}
	}
	return repo.Entry{}
}

// redactError returns err as one line without credentials.
func (s Source) redactError(err error) error {
	return errors.New(s.redactPassword(redact.URLCredentials(err.Error())))
}

// hasMalformedUserInfo reports whether url.Parse rejects address with an error that would quote its credentials.
func hasMalformedUserInfo(address string) bool {
	_, err := url.Parse(address)
	return err != nil && strings.Contains(address, "@")
}

// A shorter password is likely to occur in an ordinary word, where redacting it would reveal it.
const minRedactedPasswordLength = 4

// redactPassword removes the password from message, in which a registry may have quoted it.
func (s Source) redactPassword(message string) string {
	if len(s.Password) < minRedactedPasswordLength {
		return message
	}
	basic := base64.StdEncoding.EncodeToString([]byte(s.Username + ":" + s.Password))
	return strings.NewReplacer(basic, "***", s.Password, "***").Replace(message)
}
