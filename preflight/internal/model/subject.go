package model

import "keda-preflight/matrix"

// SubjectKind is the type of thing that a finding is about.
type SubjectKind int

// The kinds of subject.
const (
	TopicSubject SubjectKind = iota
	KEDASubject
	UnitSubject
	ReleaseSubject
)

// Subject is what a finding is about when that is not only an object.
type Subject struct {
	Kind SubjectKind
	// Name is shown in reports. Users' waivers match it, so its format is stable.
	Name string
	// Key identifies the subject in the change and in the baseline, whatever its Version and the path of its files.
	Key, Version string
}

func (s Subject) String() string { return s.Name }

// Topic returns a subject that is only a name, such as "change" or "nodes".
func Topic(name string) Subject { return Subject{Name: name, Key: name} }

// SubjectOfVersion returns the subject of a version of a component other than KEDA, such as "chart keda 2.12.0".
func SubjectOfVersion(component string, version matrix.Version) Subject {
	if version.IsZero() {
		return Topic(component)
	}
	return Subject{Name: component + " " + version.String(), Key: component, Version: version.String()}
}

// SubjectOfRelease returns the subject of an installed Helm release.
func SubjectOfRelease(namespace, name string) Subject {
	key := namespace + "/" + name
	return Subject{Kind: ReleaseSubject, Name: "release " + key, Key: key}
}

// Subject returns the subject of a KEDA installation.
func (k KEDA) Subject() Subject {
	subject := SubjectOfVersion("KEDA", k.Version)
	subject.Kind = KEDASubject
	return subject
}

// Subject returns the subject of a unit.
func (u *Unit) Subject() Subject {
	subject := Subject{Kind: UnitSubject, Name: u.Name}
	if u.Owner != nil {
		subject.Key = u.Owner.Describe()
	}
	if u.Chart != nil {
		subject.Key, subject.Version = subject.Key+" chart "+u.Chart.Name, u.Chart.Version
	}
	if subject.Key == "" {
		subject.Key = u.Name
	}
	return subject
}
