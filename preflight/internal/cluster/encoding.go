package cluster

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

const (
	mediaTypeJSON     = runtime.ContentTypeJSON
	mediaTypeProtobuf = runtime.ContentTypeProtobuf
)

// serverJSON accepts what Kubernetes' own JSON decoder accepts.
var serverJSON = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// protobufPrefix starts every protobuf response of an API server.
var protobufPrefix = []byte("k8s\x00")

// envelopeDecoder needs no scheme, because it decodes only into runtime.Unknown.
var envelopeDecoder = protobuf.NewSerializer(nil, nil)

// decodeEnvelope returns the kind and the encoded object of a protobuf response.
func decodeEnvelope(body []byte) (*runtime.Unknown, error) {
	envelope := new(runtime.Unknown)
	if _, _, err := envelopeDecoder.Decode(body, nil, envelope); err != nil {
		return nil, err
	}
	if envelope.Raw == nil {
		return nil, errors.New("the protobuf envelope contains no object")
	}
	return envelope, nil
}
