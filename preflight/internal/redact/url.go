package redact

import (
	"regexp"
	"strings"
)

var (
	urlUserInfo = regexp.MustCompile(`://[^/\s]*@`)
	// urlMalformedUserInfo matches a password that contains a slash. It does not match a port, which a path with a digest may follow.
	urlMalformedUserInfo = regexp.MustCompile(`://[^/\s:@\[]*:\d*[^\d/\s]\S*@`)
	urlQuery             = regexp.MustCompile(`((?::/|")/[^\s?"]*)\?[^\s"]*`)
)

// URLCredentials returns message as one line, without the user information and query of each URL, which can contain passwords
// and signed tokens. It also applies YAMLError.
func URLCredentials(message string) string {
	message = urlUserInfo.ReplaceAllString(YAMLError(JoinLines(message)), "://")
	message = urlMalformedUserInfo.ReplaceAllString(message, "://")
	return urlQuery.ReplaceAllString(message, "$1")
}

// absoluteURLQuery does not match a quoted path, which in an object may be a regular expression.
var absoluteURLQuery = regexp.MustCompile(`(://[^\s?"']*\?)[^\s"']+`)

// maskURLCredentials replaces the user information and query of each URL in text with getMask's result, and preserves all other bytes.
func maskURLCredentials(text string, getMask func() string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	mask := getMask()
	// The mask is inserted last, because it may contain a space, which ends a URL.
	text = urlMalformedUserInfo.ReplaceAllString(urlUserInfo.ReplaceAllString(text, "://@"), "://@")
	text = absoluteURLQuery.ReplaceAllString(text, "${1}"+mask)
	return strings.ReplaceAll(text, "://@", "://"+mask+"@")
}

// JoinLines replaces each run of white space in message with one space.
func JoinLines(message string) string { return strings.Join(strings.Fields(message), " ") }
