package cluster

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var (
	errNotAList     = errors.New("the response is not a list")
	errRepeatedPage = errors.New("the response repeats the previous page; check for a proxy cache that ignores the query string")
)

// page is one response to a list request.
type page interface {
	runtime.Object
	metav1.ListInterface
}

// protobufPage is a generated list type, such as *corev1.PodList.
type protobufPage interface {
	page
	Unmarshal(data []byte) error
}

// listFormat is the encoding that a list is requested in. The server may always respond with JSON.
type listFormat struct {
	accept string
	// newProtobufPage is nil if accept does not include protobuf.
	newProtobufPage func() protobufPage
}

// getPage sends one list request. The items of a JSON response are left encoded, as *runtime.Unknown.
func (l *Live) getPage(ctx context.Context, q Query, format listFormat, options metav1.ListOptions) (page, error) {
	parameters := url.Values{}
	for name, value := range map[string]string{
		"labelSelector": q.Labels, "fieldSelector": q.Fields, "continue": options.Continue, "resourceVersion": options.ResourceVersion,
	} {
		if value != "" {
			parameters.Set(name, value)
		}
	}
	if options.Limit > 0 {
		parameters.Set("limit", strconv.FormatInt(options.Limit, 10))
	}
	body, err := l.do(ctx, request{path: q.Path(""), parameters: parameters, accept: format.accept, uncompressed: q.Uncompressed})
	if err != nil {
		return nil, err
	}
	decoded, err := format.decodePage(body)
	if err != nil {
		return nil, err
	}
	if options.Continue != "" && decoded.GetContinue() == options.Continue {
		return nil, errRepeatedPage
	}
	return decoded, nil
}

func (f listFormat) decodePage(body []byte) (page, error) {
	if f.newProtobufPage == nil || !bytes.HasPrefix(body, protobufPrefix) {
		return decodeJSONPage(body)
	}
	envelope, err := decodeEnvelope(body)
	if err != nil || !strings.HasSuffix(envelope.Kind, "List") {
		return nil, errNotAList
	}
	decoded := f.newProtobufPage()
	if err := decoded.Unmarshal(envelope.Raw); err != nil {
		return nil, fmt.Errorf("an item could not be decoded: %w", err)
	}
	return decoded, nil
}

func decodeJSONPage(body []byte) (page, error) {
	var list struct {
		Kind     string           `json:"kind"`
		Metadata metav1.ListMeta  `json:"metadata"`
		Items    []jsontext.Value `json:"items"`
	}
	err := json.Unmarshal(body, &list, serverJSON)
	// A CRD can set any listKind, but its lists always have items, even when they are empty.
	if err != nil || list.Items == nil && !strings.HasSuffix(list.Kind, "List") {
		return nil, errNotAList
	}
	decoded := &internalversion.List{ListMeta: list.Metadata}
	for _, item := range list.Items {
		decoded.Items = append(decoded.Items, &runtime.Unknown{Raw: item})
	}
	return decoded, nil
}
